import { request } from "../base/api.js";
import { Observable } from "../base/observable.js";

/** @import { Socket } from "./socket.js" */
/** @import { ThreadEntry } from "../types.js" */

/** Two listings that go wherever a project's id does. */
export const PINNED = Symbol("pinned");
export const ARCHIVED = Symbol("archived");

/**
 * What a listing's entries have in common, which is also the query that fetches them.
 * @returns {object}
 */
function filterOf(project) {
  if (project === ARCHIVED) return { archived: true };
  if (project === PINNED) return { archived: false, pinned: true };
  return project ? { archived: false, project } : { archived: false };
}

const firstPage = (project) => `?${new URLSearchParams({ limit: "100", ...filterOf(project) })}`;

/** The sidebar's threads. Socket hints keep it fresh; since hints can be lost, it is also fetched again. */
export class ThreadList extends Observable {
  problem = null;
  /** @type {Map<string, ThreadEntry>} */
  #entries = new Map();
  /**
   * What is fetched: all threads (null), the pinned, and each shown folder.
   * @type {Map<string | symbol | null, {pages: number, followers?: number, loaded?: boolean, more?: boolean}>}
   */
  #listings = new Map().set(null, { pages: 1 }).set(PINNED, { pages: Infinity });
  /** The hints that came during the running fetch: they may be newer than its answer. */
  #hints = null;

  /** @param {Socket} socket */
  constructor(socket) {
    super();
    socket.on("connected", () => this.refresh());
    socket.on("frame", (frame) => {
      if (frame.type === "sidebar.updated") this.hint(frame.thread, frame.entry);
      if (frame.type === "sidebar.removed") this.hint(frame.thread, null);
    });
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
  }

  get entries() {
    return [...this.#entries.values()].sort((a, b) => Date.parse(b.active_at) - Date.parse(a.active_at));
  }

  get(id) {
    return this.#entries.get(id);
  }

  /** Takes a thread's new entry, or null for one that is gone. */
  hint(id, entry) {
    this.#hints?.push([id, entry]);
    this.#apply(id, entry);
    this.changed();
  }

  /** A project's threads, or with null all: whether they have been fetched, and whether there are `more`. */
  listing(project) {
    const { loaded = false, more = false } = this.#listings.get(project) ?? {};
    const filter = Object.entries(filterOf(project));
    return { entries: this.entries.filter((entry) => filter.every(([name, value]) => entry[name] === value)), loaded, more };
  }

  /** Also fetches a project's threads, which may be older than the pages held, until the result is called. */
  follow(project) {
    if (!this.#listings.has(project)) {
      this.#listings.set(project, { pages: 1, followers: 0 });
      this.refresh();
    }
    const listing = this.#listings.get(project);
    listing.followers += 1;
    return () => {
      if (--listing.followers > 0) return;
      this.#listings.delete(project);
      // A project that is gone fails any fetch that names it.
      if (this.problem || this.#hints) this.refresh();
    };
  }

  showMore(project) {
    this.#listings.get(project).pages += 1;
    return this.refresh();
  }

  async refresh() {
    const hints = [];
    this.#hints = hints;
    const fetches = [...this.#listings].map(([project, listing]) => this.#fetch(project, listing));
    const { fetched, problem } = await Promise.all(fetches).then(
      (fetched) => ({ fetched, problem: null }),
      (error) => ({ fetched: null, problem: error.message }),
    );
    if (hints !== this.#hints) return;
    this.#hints = null;
    this.problem = problem;
    if (fetched) {
      this.#entries = new Map();
      for (const { listing, entries, more } of fetched) {
        for (const entry of entries) this.#apply(entry.id, entry);
        Object.assign(listing, { loaded: true, more });
      }
      for (const [id, entry] of hints) this.#apply(id, entry);
    }
    this.changed();
  }

  async #fetch(project, listing) {
    const entries = [];
    let next = firstPage(project);
    for (let count = 0; next && count < listing.pages; count++) {
      const page = await request("GET", `threads/${next}`);
      entries.push(...page.results);
      next = page.next && new URL(page.next).search;
    }
    return { listing, entries, more: Boolean(next) };
  }

  #apply(id, entry) {
    if (!entry) this.#entries.delete(id);
    else if (entry.active_at && entry.seq >= (this.#entries.get(id)?.seq ?? 0)) this.#entries.set(id, entry);
  }
}
