import { request } from "../api.js";
import { Observable } from "../observable.js";

const FIRST_PAGE = "?limit=100";

/** The sidebar's threads. Socket hints keep it fresh; since hints can be lost, it is also fetched again. */
export class ThreadList extends Observable {
  loaded = false;
  problem = null;
  /** The query for the next page, if there is one. */
  next = null;
  #entries = new Map();
  #pages = 1;
  /** The hints that came during the running fetch: they may be newer than its answer. */
  #hints = null;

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

  /** Takes a thread's new entry, or null for one that is gone. */
  hint(id, entry) {
    this.#hints?.push([id, entry]);
    this.#apply(id, entry);
    this.changed();
  }

  showMore() {
    this.#pages += 1;
    return this.refresh();
  }

  async refresh() {
    const hints = (this.#hints = []);
    const { entries, next, problem = null } = await this.#fetch().catch((error) => ({ problem: error.message }));
    if (hints !== this.#hints) return;
    this.#hints = null;
    this.problem = problem;
    if (entries) {
      this.#entries = new Map(entries.map((entry) => [entry.id, entry]));
      for (const [id, entry] of hints) this.#apply(id, entry);
      this.next = next;
      this.loaded = true;
    }
    this.changed();
  }

  async #fetch() {
    const entries = [];
    let next = FIRST_PAGE;
    for (let count = 0; next && count < this.#pages; count++) {
      const page = await request("GET", `threads/${next}`);
      entries.push(...page.results);
      next = page.next && new URL(page.next).search;
    }
    return { entries, next };
  }

  #apply(id, entry) {
    if (!entry) this.#entries.delete(id);
    else if (entry.seq >= (this.#entries.get(id)?.seq ?? 0)) this.#entries.set(id, entry);
  }
}
