import { requestAll } from "../base/api.js";
import { config } from "../base/config.js";
import { Observable } from "../base/observable.js";

/** @import { Socket } from "./socket.js" */
/** @import { AgentEntry, Choice, ModelEntry } from "../types.js" */

export const DEFAULT_AGENT = "default";

/** The agents that this person may use, fetched on every connection, and the models on offer to them. */
export class AgentList extends Observable {
  /** @type {AgentEntry[]} */
  entries = [];
  /** @type {ModelEntry[] | null} */
  models = null;
  /**
   * By draft: what answers its next prompt alone.
   * @type {Map<string | null, Choice>}
   */
  next = new Map();

  /** @param {Socket} socket */
  constructor(socket) {
    super();
    socket.on("connected", () => {
      this.refresh();
      if (!this.models) this.refreshModels();
    });
    socket.on("frame", (frame) => frame.type === "agents.changed" && this.refresh());
  }

  named(name) {
    return this.entries.find((agent) => agent.name === name);
  }

  /** Somebody else's agent carries their name, so that it can't pose as one of the site's. */
  titleOf({ title, name, owner = null }) {
    return owner && owner !== config.username ? `${title} (${owner})` : title || name;
  }

  /** Those that may answer for an agent, if there is a choice. */
  modelsFor(agent) {
    return this.models?.length > 1 && this.named(agent)?.takes_any_model ? this.models : [];
  }

  /** @param {Choice | null} choice */
  setNext(draft, choice) {
    if (choice) this.next.set(draft, choice);
    else this.next.delete(draft);
    this.changed();
  }

  takeNext(draft) {
    const choice = this.next.get(draft);
    if (choice) this.setNext(draft, null);
    return choice;
  }

  async refresh() {
    // Without the list a thread keeps its agent, so a failure only narrows the choice until the next connection.
    this.entries = await requestAll("agents/").catch(() => this.entries);
    this.changed();
  }

  async refreshModels() {
    this.models = await requestAll("models/").catch(() => this.models);
    this.changed();
  }
}
