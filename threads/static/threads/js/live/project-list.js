import { requestAll } from "../base/api.js";
import { Observable } from "../base/observable.js";

/** @import { Socket } from "./socket.js" */
/** @import { ProjectEntry } from "../types.js" */

/** The person's projects, fetched again whenever the socket says that one changed, or may have missed that. */
export class ProjectList extends Observable {
  problem = null;
  /**
   * Null until the first answer. Each answer brings new objects, so what depends on one can follow suit.
   * @type {ProjectEntry[] | null}
   */
  #entries = null;
  #latest;

  /** @param {Socket} socket */
  constructor(socket) {
    super();
    socket.on("connected", () => this.refresh());
    socket.on("lost", ({ failures }) => failures > 0 && !this.#entries && this.refresh());
    socket.on("frame", (frame) => frame.type === "projects.changed" && this.refresh());
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
  }

  get loaded() {
    return this.#entries !== null;
  }

  get loading() {
    return !this.loaded && !this.problem;
  }

  get entries() {
    return this.#entries ?? [];
  }

  get(id) {
    return this.entries.find((project) => project.id === id);
  }

  /** Resolves once the list is at least as new as this call. */
  refresh() {
    const latest = requestAll("projects/")
      .then((entries) => ({ entries }), (error) => ({ problem: error.message }))
      .then((answer) => (latest === this.#latest ? this.#take(answer) : this.#latest));
    this.#latest = latest;
    return latest;
  }

  /** @param {{entries?: ProjectEntry[], problem?: string}} answer */
  #take({ entries, problem = null }) {
    this.#entries = entries?.sort((a, b) => a.name.localeCompare(b.name)) ?? this.#entries;
    this.problem = problem;
    this.changed();
  }
}
