import { config } from "../base/config.js";
import { Observable } from "../base/observable.js";
import { threadUrl } from "../base/urls.js";
import { toastFailure } from "../ui/toast-failure.js";

/** Keeps the address bar and the screen in step: a thread's `view`, a `project`'s id, or neither on a new chat. */
export class Router extends Observable {
  /** @type {import("../live/view-cache.js").ViewCache} */
  #views;

  constructor(views) {
    super();
    this.#views = views;
    addEventListener("popstate", () => this.#show());
    this.#show();
  }

  go(id) {
    this.visit(threadUrl(id));
  }

  visit(url) {
    if (url !== location.pathname + location.search) history.pushState(null, "", url);
    this.#show();
  }

  #show() {
    const [, kind, id] = location.pathname.slice(config.base.length).match(/^([tp])\/([^/]+)\/$/) ?? [];
    this.view = this.#views.show(kind === "t" ? decodeURIComponent(id) : null);
    this.inbox = location.pathname === `${config.base}inbox/`;
    this.project = kind === "p" ? decodeURIComponent(id) : null;
    toastFailure(() => this.view?.followLink(new URLSearchParams(location.search).get("m")));
    this.changed();
  }
}
