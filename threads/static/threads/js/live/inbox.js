import { request } from "../base/api.js";
import { Observable } from "../base/observable.js";

/** @import { Socket } from "./socket.js" */

/** How much waits for the person. `state` is a new object whenever the items may have changed. */
export class Inbox extends Observable {
  /** @type {{count: number, news: string[], muted: string[], mail: boolean | null}} */
  state = { count: 0, news: [], muted: [], mail: null };
  #fetching = false;
  #stale = false;

  /** @param {Socket} socket */
  constructor(socket) {
    super();
    socket.on("connected", () => this.refresh());
    socket.on("frame", ({ type }) => (type === "inbox.changed" || (type === "sidebar.removed" && this.state.count)) && this.refresh());
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
  }

  /** One request at a time, and one more for all that happened during it. */
  async refresh() {
    this.#stale = true;
    while (this.#stale && !this.#fetching) {
      this.#stale = false;
      this.#fetching = true;
      this.state = await request("GET", "inbox/state/").catch(() => this.state);
      this.#fetching = false;
      this.changed();
    }
  }
}
