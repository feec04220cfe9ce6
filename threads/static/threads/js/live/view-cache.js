import { View } from "./view.js";

const IDLE_VIEWS = 5;

/** Retains the views of busy threads and of the five idle ones that were shown last. */
export class ViewCache {
  #feeds;
  /**
   * By thread, the most recently shown last.
   * @type {Map<string, View>}
   */
  #views = new Map();

  constructor(feeds) {
    this.#feeds = feeds;
  }

  /** The thread's view, reused whether it is loading, live or resetting. Null for no thread. */
  show(id) {
    if (!id) return null;
    const held = this.#views.get(id);
    const view = held && held.phase !== "gone" ? held : new View(id, this.#feeds, () => this.#evict());
    this.#views.delete(id);
    this.#views.set(id, view);
    this.#evict();
    return view;
  }

  #evict() {
    const views = [...this.#views.values()];
    const idle = views.filter((view) => !view.busy && view.phase !== "gone");
    const gone = views.filter((view) => view.phase === "gone");
    for (const view of [...gone, ...idle.slice(0, -IDLE_VIEWS)]) {
      this.#views.delete(view.id);
      view.drop();
    }
  }
}
