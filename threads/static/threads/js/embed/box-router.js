import { Observable } from "../base/observable.js";
import { threadUrl } from "../base/urls.js";
import { feeds, socket } from "../live/tab-objects.js";
import { View } from "../live/view.js";
import { toastFailure } from "../ui/toast-failure.js";

/** Which thread an embedded chat shows: its `home`, or a fork or subagent reached from there. The address bar is the host's. */
export class BoxRouter extends Observable {
  /** @type {View} */
  view;
  #onIdle;
  #stopListening;

  constructor(home, onIdle) {
    super();
    this.home = home;
    this.#onIdle = onIdle;
    this.go(home);
    // A thread that is on screen as gone comes back when it is restored, or shared again.
    this.#stopListening = socket.on("frame", ({ type, thread }) => {
      if (type === "sidebar.updated" && this.view.id === thread && this.view.phase === "gone") this.go(thread);
    });
  }

  go(id) {
    const left = this.view;
    this.view = new View(id, feeds, () => this.#onIdle(id));
    left?.drop();
    this.changed();
  }

  visit(url) {
    const { pathname, searchParams } = new URL(url, location.href);
    const id = decodeURIComponent(pathname.split("/").at(-2));
    if (pathname !== threadUrl(id)) return location.assign(url);
    this.go(id);
    toastFailure(() => this.view.followLink(searchParams.get("m")));
  }

  close() {
    this.#stopListening();
    this.view.drop();
  }
}
