import { requestAll } from "../base/api.js";
import { Observable } from "../base/observable.js";

/** @import { Socket } from "./socket.js" */
/** @import { AgentEntry } from "../types.js" */

export const DEFAULT_AGENT = "default";

/** The agents that this person may use, fetched on every connection. */
export class AgentList extends Observable {
  /** @type {AgentEntry[]} */
  entries = [];

  /** @param {Socket} socket */
  constructor(socket) {
    super();
    socket.on("connected", () => this.#refresh());
  }

  named(name) {
    return this.entries.find((agent) => agent.name === name);
  }

  async #refresh() {
    // Without the list a thread keeps its agent, so a failure only narrows the choice until the next connection.
    this.entries = await requestAll("agents/").catch(() => this.entries);
    this.changed();
  }
}
