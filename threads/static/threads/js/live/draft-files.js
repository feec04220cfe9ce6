import { apiUrl, reasonOf, request, signInAgain } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { Observable } from "../base/observable.js";

const MAX_FILES = 10;

export const attachmentPath = (id) => `attachments/${encodeURIComponent(id)}/`;

/**
 * Each draft's files, by the same key as its text: `{key, name, size, progress, shape?, problem?, abort?}`.
 * A file has its `shape` once the server has stored it, and from then on outlives a reload.
 */
export class DraftFiles extends Observable {
  #byDraft = new Map();
  #storageKey = `agentsite.files.${config.username}`;
  #count = 0;

  constructor() {
    super();
    try {
      for (const [draft, shapes] of JSON.parse(sessionStorage.getItem(this.#storageKey)) ?? []) this.putBack(draft, shapes);
    } catch {
      // Storage is switched off.
    }
  }

  of(draft) {
    return this.#byDraft.get(draft) ?? [];
  }

  add(draft, file) {
    const entry = { key: this.#count++, name: file.name, size: file.size, progress: 0 };
    if (file.size > config.uploadMegabytes * 2 ** 20) {
      entry.problem = fill(gettext("A file holds at most %(uploadMegabytes)s MB."), config);
    } else if (this.of(draft).filter((other) => !other.problem).length >= MAX_FILES) {
      entry.problem = fill(gettext("A prompt takes at most %(count)s files."), { count: MAX_FILES });
    } else {
      this.#upload(file, entry);
    }
    this.#set(draft, [...this.of(draft), entry]);
  }

  remove(draft, entry) {
    entry.abort?.();
    // If this fails, the server removes the file by itself later.
    if (entry.shape) request("DELETE", attachmentPath(entry.shape.id)).catch(() => {});
    this.#set(draft, this.of(draft).filter((other) => other !== entry));
  }

  /** The shapes of those that the server has. */
  stored(draft) {
    return shapesOf(this.of(draft));
  }

  /** Hands stored ones over to a prompt. */
  take(draft, shapes = this.stored(draft)) {
    this.#set(draft, this.of(draft).filter((entry) => !shapes.includes(entry.shape)));
    return shapes;
  }

  putBack(draft, shapes) {
    const entries = shapes.map((shape) => ({ key: this.#count++, name: shape.name, size: shape.size, shape }));
    this.#set(draft, [...this.of(draft), ...entries]);
  }

  /** `fetch` doesn't tell how far an upload has come. */
  #upload(file, entry) {
    const [call, form] = [new XMLHttpRequest(), new FormData()];
    form.append("file", file);
    call.open("POST", apiUrl("attachments/"));
    call.setRequestHeader(config.csrfHeader, config.csrfToken);
    call.responseType = "json";
    call.upload.onprogress = ({ loaded, total }) => {
      entry.progress = loaded / total;
      this.changed();
    };
    call.onloadend = () => {
      if (call.status === 401) signInAgain();
      if (call.status === 201) entry.shape = call.response;
      else entry.problem = reasonOf(call.response) ?? gettext("The upload failed. Remove it, and attach it again.");
      this.#save();
    };
    call.send(form);
    entry.abort = () => call.abort();
  }

  #set(draft, entries) {
    this.#byDraft.set(draft, entries);
    this.#save();
  }

  #save() {
    this.changed();
    const stored = [...this.#byDraft].map(([draft, entries]) => [draft, shapesOf(entries)]);
    try {
      sessionStorage.setItem(this.#storageKey, JSON.stringify(stored));
    } catch {
      // Storage is full or switched off; the files still stay as long as the page.
    }
  }
}

const shapesOf = (entries) => entries.flatMap((entry) => entry.shape ?? []);
