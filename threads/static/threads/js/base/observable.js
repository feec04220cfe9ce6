/** State that components watch. Any number of changes within an animation frame make one render. */
export class Observable {
  #watchers = new Set();
  #scheduled = false;

  watch(watcher) {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  changed() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      for (const watcher of this.#watchers) watcher();
    });
  }
}
