import { request, threadPath } from "../base/api.js";
import { config } from "../base/config.js";
import { Observable } from "../base/observable.js";
import { locate, readExcerpt, readPage } from "./excerpt.js";
import { OPEN_REF } from "./feeds.js";
import { backoff } from "./socket.js";
import { reduce, UNLOADED, withChange, withEarlier } from "./thread-state.js";

/** @import { Feeds } from "./feeds.js" */
/** @import { Excerpt, ServerFrame, Snapshot, ThreadEvent, ThreadMessage, Thumb } from "../types.js" */

const FINAL_REFUSALS = ["not_found", "forbidden", "invalid"];

/** One thread as this tab sees it. It has its id from the start, and stays the same object through a reset. */
export class View extends Observable {
  state = UNLOADED;
  /**
   * It is "resetting" after an error; what was shown stays.
   * @type {"loading" | "live" | "resetting" | "gone"}
   */
  phase = "loading";
  /** Why the view is gone: "deleted", or any other word for a thread that is out of reach. */
  reason = null;
  scroll = { top: 0, following: true };
  /**
   * Shown in place of the latest messages: from far back, or with a `leaf` from another
   * branch. `state` stays live meanwhile.
   * @type {Excerpt | null}
   */
  excerpt = null;
  /**
   * The message that a search, a link or the line above what is new led to.
   * @type {{id: string, words: string[], visited?: boolean} | null}
   */
  found = null;
  /**
   * The search that led here, while the person steps through its matches.
   * @type {{words: string, message: string} | null}
   */
  search = null;
  /** The message that the address names, if any. */
  linkedTo = null;
  /**
   * What was new when the person came to the thread.
   * @type {{first: string, count: number} | null}
   */
  missed = null;
  /** By a version's place in the tree: the leaf that this tab showed below it last. */
  #leaves = new Map();
  #looks = 0;
  #wasFollowing = true;
  /** @type {Feeds} */
  #feeds;
  #onIdle;
  #failures = 0;
  #retry;
  #snapshots = 0;

  /**
   * @param {string} id
   * @param {Feeds} feeds
   */
  constructor(id, feeds, onIdle = () => {}) {
    super();
    this.id = id;
    this.#feeds = feeds;
    this.#onIdle = onIdle;
    feeds.attach(this);
  }

  get cursor() {
    return this.phase === "live" ? this.state.seq : null;
  }

  get busy() {
    return this.phase !== "gone" && this.state.status !== "idle";
  }

  /** The last message of the other branch that this tab is looking at, if it is. */
  get aside() {
    return this.excerpt?.leaf ?? null;
  }

  get role() {
    return this.state.members.find(({ username }) => username === config.username)?.role;
  }

  /** @param {ServerFrame} frame */
  receive(frame) {
    const wasBusy = this.busy;
    if (frame.type === "snapshot") this.#load(frame);
    else if (frame.type === "closed") this.#end(frame.reason, frame.reason !== "error");
    else if (frame.type === "error" && frame.ref === OPEN_REF) this.#end(frame.code, FINAL_REFUSALS.includes(frame.code));
    else if ("seq" in frame) this.#advance(frame);
    else return;
    this.changed();
    if (wasBusy && !this.busy) this.#onIdle();
  }

  async loadEarlier() {
    const snapshots = this.#snapshots;
    const shown = () => this.excerpt ?? this.state;
    const before = shown().earlier;
    const { aside } = this;
    const page = await readPage(this.id, aside, { before });
    // After another snapshot the page may belong to another branch.
    if ((!aside && snapshots !== this.#snapshots) || aside !== this.aside || before !== shown().earlier) return;
    if (this.excerpt) this.excerpt = withEarlier(this.excerpt, page);
    else this.state = withEarlier(this.state, page);
    this.changed();
  }

  async loadLater() {
    const last = this.excerpt?.messages.at(-1);
    if (!last) return;
    const { messages } = await readExcerpt(this.id, last.position + 1, this.aside);
    if (last !== this.excerpt?.messages.at(-1)) return;
    const later = messages.filter(({ position }) => position > last.position);
    this.#showExcerpt({ ...this.excerpt, messages: [...this.excerpt.messages, ...later] });
    this.changed();
  }

  /** Shows the message of a search's `match`. Resolves to whether it could. */
  async reveal({ message: id, snippet }) {
    const look = ++this.#looks;
    await this.reached(0);
    const holds = ({ messages }) => messages.some((message) => message.id === id);
    if (holds(this.state)) this.excerpt = null;
    else {
      if (this.phase === "gone") return false;
      const snapshots = this.#snapshots;
      const { position, leaf } = await locate(this.id, { message: id });
      const excerpt = await readExcerpt(this.id, position, leaf);
      if (look !== this.#looks) return false;
      if (snapshots !== this.#snapshots) return this.reveal({ message: id, snippet });
      if (!holds(excerpt)) return false;
      this.#showExcerpt(excerpt);
    }
    this.found = { id, words: snippet.filter(({ hit }) => hit).map(({ text }) => text) };
    this.changed();
    return true;
  }

  /** Shows the message that a link names. */
  async followLink(message) {
    this.linkedTo = message;
    if (message) await this.reveal({ message, snippet: [] });
  }

  /** In a shared thread, marks what is new. It goes there unless the person is on their way to, or at, another place. */
  async findMissed() {
    await this.reached(0);
    if (this.phase === "gone" || this.state.members.length < 2 || this.state.parent) return;
    const missed = await request("GET", threadPath(this.id, "missed/"));
    if (!missed.first) return;
    this.missed = missed;
    this.changed();
    if (this.scroll.following && !this.search && !this.linkedTo) await this.reveal({ message: missed.first, snippet: [] });
  }

  /**
   * Shows another version of a shown message, and what followed it, in this tab only.
   * @param {ThreadMessage} from
   * @param {number} version
   */
  async step(from, version) {
    const look = ++this.#looks;
    this.#leaves.set(`${from.parent}/${from.version}`, this.aside);
    const target = await locate(this.id, { message: from.id, version });
    const leaf = this.#leaves.get(`${from.parent}/${version}`) ?? target.leaf;
    const below = leaf && (await locate(this.id, { message: leaf })).leaf;
    const excerpt = below && (await readExcerpt(this.id, target.position, below));
    if (look !== this.#looks) return;
    if (excerpt) {
      const { messages, earlier } = this.excerpt ?? this.state;
      const above = messages.filter(({ position }) => position !== null && position < target.position);
      const own = excerpt.messages.filter(({ position }) => position >= target.position);
      const joined = { ...excerpt, messages: [...above, ...own], earlier };
      this.#showExcerpt(messages.some(({ id }) => id === from.id) ? joined : excerpt);
    } else if (this.state.messages.some(({ id }) => id === target.message)) {
      this.excerpt = null;
      this.scroll.following = this.#wasFollowing;
    } else return void (await this.reveal({ message: target.message, snippet: [] }));
    this.found = null;
    this.changed();
  }

  setSearch(search) {
    this.search = search;
    if (!search) this.found = null;
    this.changed();
  }

  /**
   * A null `thumb` takes one back.
   * @param {string} message
   * @param {Thumb | null} thumb
   */
  async rate(message, thumb) {
    const { ratings } = await request("POST", threadPath(this.id, "ratings/"), { message, thumb });
    this.state = { ...this.state, ratings };
    this.changed();
  }

  /**
   * Of a long queue, a snapshot has only the prompts' beginnings.
   * @param {ThreadMessage} message
   * @returns {Promise<ThreadMessage>}
   */
  async whole(message) {
    return message.shortened ? request("GET", threadPath(this.id, `messages/${message.id}/`)) : message;
  }

  showLatest() {
    this.#looks += 1;
    if (this.aside) this.scroll.following = true;
    this.excerpt = this.found = null;
    this.changed();
  }

  /**
   * Resolves once the view has the event `seq`, or is gone.
   * @param {number} seq
   * @returns {Promise<void>}
   */
  reached(seq) {
    return new Promise((resolve) => {
      const check = () => {
        if (this.phase !== "gone" && (this.state.seq ?? -1) < seq) return;
        unwatch();
        resolve();
      };
      const unwatch = this.watch(check);
      check();
    });
  }

  drop() {
    clearTimeout(this.#retry);
    this.#feeds.detach(this);
  }

  /**
   * An excerpt that reaches the latest messages becomes part of them.
   * @param {Excerpt} excerpt
   */
  #showExcerpt(excerpt) {
    const { messages, earlier, leaf } = excerpt;
    if (leaf) {
      if (!this.aside) this.#wasFollowing = this.scroll.following;
      this.scroll.following = false;
      this.excerpt = excerpt;
      return;
    }
    const joins = messages.at(-1).position + 1 >= (this.state.earlier ?? 0);
    if (joins && this.state.earlier !== null) this.state = withEarlier(this.state, { results: messages, next: earlier !== null });
    this.excerpt = joins ? null : excerpt;
  }

  /** @param {Snapshot} snapshot */
  #load(snapshot) {
    clearTimeout(this.#retry);
    this.#snapshots += 1;
    // Another branch is still what it was, unless it has become the active one.
    if (!this.aside || snapshot.messages.some(({ id }) => id === this.aside)) this.excerpt = null;
    this.state = reduce(this.state, snapshot);
    this.phase = "live";
  }

  /** @param {ThreadEvent} event */
  #advance(event) {
    if (this.phase !== "live" || event.seq <= this.state.seq) return;
    if (event.seq > this.state.seq + 1) return this.#reset();
    this.#failures = 0;
    this.state = reduce(this.state, event);
    if (event.type !== "message.changed") return;
    if (this.excerpt) this.excerpt = { ...this.excerpt, messages: withChange(this.excerpt.messages, event) };
    const held = this.state.messages.findLast(({ id }) => id === event.id);
    if (held?.shortened && held.status !== "queued") this.#complete(held);
  }

  /** A prompt that was shortened in the queue has left it, so its words are final. */
  async #complete(message) {
    try {
      const { id, parts } = await this.whole(message);
      this.state = { ...this.state, messages: withChange(this.state.messages, { id, fields: { parts } }) };
    } catch {
      if (this.phase === "live") this.#reset();
    }
    this.changed();
  }

  #end(reason, final) {
    if (!final) return this.#reset();
    this.phase = "gone";
    this.reason = reason;
    this.drop();
  }

  #reset() {
    this.phase = "resetting";
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.#feeds.reopen(this), backoff(this.#failures++));
  }
}
