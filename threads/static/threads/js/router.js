import { config } from "./config.js";
import { Observable } from "./observable.js";

export const threadUrl = (id) => (id ? `${config.base}t/${encodeURIComponent(id)}/` : config.base);

/** Keeps the address bar and the shown view in step. `view` is null on a new chat. */
export class Router extends Observable {
  #views;

  constructor(views) {
    super();
    this.#views = views;
    addEventListener("popstate", () => this.#show());
    this.#show();
  }

  go(id) {
    if (threadUrl(id) !== location.pathname) history.pushState(null, "", threadUrl(id));
    this.#show();
  }

  #show() {
    const match = location.pathname.slice(config.base.length).match(/^t\/([^/]+)\/$/);
    this.view = this.#views.show(match && decodeURIComponent(match[1]));
    this.changed();
  }
}
