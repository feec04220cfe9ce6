import { request, threadPath } from "../api.js";
import { config } from "../config.js";
import { Observable } from "../observable.js";
import { OPEN_REF } from "./feeds.js";
import { backoff } from "./socket.js";
import { UNLOADED, reduce, withEarlier } from "./thread-state.js";

const FINAL_REFUSALS = ["not_found", "forbidden", "invalid"];

/** One thread as this tab sees it. It has its id from the start, and stays the same object through a reset. */
export class View extends Observable {
  state = UNLOADED;
  /** "loading", "live", "resetting" (after an error; what was shown stays) or "gone". */
  phase = "loading";
  /** Why the view is gone: "deleted", or any other word for a thread that is out of reach. */
  reason = null;
  scroll = { top: 0, following: true };
  #feeds;
  #onIdle;
  #failures = 0;
  #retry;
  #snapshots = 0;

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

  get role() {
    return this.state.members.find(({ username }) => username === config.username)?.role;
  }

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
    const before = this.state.earlier;
    const page = await request("GET", threadPath(this.id, `messages/?before=${before}`));
    // After another snapshot the page may belong to another branch.
    if (snapshots !== this.#snapshots || before !== this.state.earlier) return;
    this.state = withEarlier(this.state, page);
    this.changed();
  }

  drop() {
    clearTimeout(this.#retry);
    this.#feeds.detach(this);
  }

  #load(snapshot) {
    clearTimeout(this.#retry);
    this.#snapshots += 1;
    this.state = reduce(this.state, snapshot);
    this.phase = "live";
  }

  #advance(event) {
    if (this.phase !== "live" || event.seq <= this.state.seq) return;
    if (event.seq > this.state.seq + 1) return this.#reset();
    this.#failures = 0;
    this.state = reduce(this.state, event);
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
