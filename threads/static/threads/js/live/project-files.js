import { apiUrl, projectPath, reasonOf, request, signInAgain } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { Observable } from "../base/observable.js";

const PAGE = 20;
const POLL_MS = 1500;
const AT_ONCE = 2;
const byProject = new Map();

/** A project's files as far as they are shown, and those on their way. Uploads go on when its screen is left. */
export class ProjectFiles extends Observable {
  /** @type {any[] | null} */
  files = null;
  counts = { indexing: 0, ready: 0, failed: 0 };
  filter = { name: "", status: "" };
  hasMore = false;
  problem = null;
  /** Each has a `name` and a `file`, and a `problem` if it has failed. */
  uploads = [];
  #path;
  #shown = PAGE;
  #latest = null;
  #watchers = 0;
  #timer;

  static of(project) {
    if (!byProject.has(project)) byProject.set(project, new ProjectFiles(project));
    return byProject.get(project);
  }

  constructor(project) {
    super();
    this.#path = projectPath(project, "files/");
    addEventListener("beforeunload", (event) => this.uploads.some((upload) => !upload.problem) && event.preventDefault());
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
  }

  /** Keeps the list current until the returned function is called. */
  follow() {
    this.#watchers += 1;
    this.refresh();
    return () => void this.#watchers--;
  }

  narrow(filter) {
    [this.filter, this.#shown] = [{ ...this.filter, ...filter }, PAGE];
    this.changed();
    this.refresh();
  }

  showMore() {
    this.#shown += 5 * PAGE;
    this.refresh();
  }

  async remove(file) {
    await request("DELETE", `${this.#path}${file.id}/`);
    await this.refresh();
  }

  /** @param {{name: string, file: File, replaces?: string, problem?: string}[]} chosen */
  add(chosen) {
    const tooLarge = fill(gettext("A file holds at most %(uploadMegabytes)s MB."), config);
    this.uploads.push(...chosen.map((each) => (each.file?.size > config.uploadMegabytes * 2 ** 20 ? { ...each, problem: tooLarge } : each)));
    this.#sendWaiting();
  }

  retryFailed() {
    const failed = this.uploads.filter((upload) => upload.problem && upload.file);
    this.uploads = this.uploads.filter((upload) => !failed.includes(upload));
    this.add(failed.map(({ name, file, replaces }) => ({ name, file, replaces })));
  }

  dismissFailed() {
    this.uploads = this.uploads.filter((upload) => !upload.problem);
    this.changed();
  }

  async refresh() {
    clearTimeout(this.#timer);
    if (this.#watchers === 0) return;
    const reading = this.#read().catch((error) => ({ problem: error.message }));
    this.#latest = reading;
    const found = await reading;
    if (reading !== this.#latest) return;
    Object.assign(this, found);
    this.changed();
    const isMoving = this.problem || this.counts.indexing > 0 || this.uploads.some((upload) => !upload.problem);
    if (isMoving) this.#timer = setTimeout(() => document.hidden || this.refresh(), POLL_MS);
  }

  async #read() {
    const given = Object.entries(this.filter).filter(([, value]) => value);
    const files = [];
    let page;
    let query = `?${new URLSearchParams([...given, ["limit", String(Math.min(this.#shown, 200))]])}`;
    while (query && files.length < this.#shown) {
      page = await request("GET", this.#path + query);
      files.push(...page.results);
      query = page.next && new URL(page.next).search;
    }
    return { files, counts: page.counts, hasMore: Boolean(query), problem: null };
  }

  #sendWaiting() {
    for (const upload of this.uploads.filter((each) => !each.problem).slice(0, AT_ONCE)) upload.sending ??= this.#send(upload);
    this.changed();
  }

  async #send(upload) {
    const body = new FormData();
    for (const field of ["file", "name", "replaces"]) if (upload[field]) body.append(field, upload[field]);
    const response = await fetch(apiUrl(this.#path), { method: "POST", body, headers: { [config.csrfHeader]: config.csrfToken } }).catch(() => null);
    if (response?.status === 401) signInAgain();
    if (response?.ok) this.uploads = this.uploads.filter((each) => each !== upload);
    else upload.problem = reasonOf(await response?.json().catch(() => null)) || gettext("It could not be sent.");
    this.#sendWaiting();
    if (this.counts.indexing === 0 || !this.uploads.some((each) => !each.problem)) this.refresh();
  }
}
