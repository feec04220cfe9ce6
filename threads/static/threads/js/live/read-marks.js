/** @import { Socket } from "./socket.js" */

/**
 * Clears the unread mark of the thread on screen, whenever the tab is visible.
 * The server tells the person's other tabs.
 * @param {Socket} socket
 */
export function keepRead(socket, router, threadList) {
  let handled = null;

  function check() {
    const { view } = router;
    if (!view || document.hidden || socket.status !== "open" || !threadList.listing(null).loaded) return;
    // The mark of a thread beyond the fetched pages is unknown, so it is cleared in any case, which brings its entry.
    const entry = threadList.get(view.id);
    if (handled === (entry ?? view)) return;
    handled = entry ?? view;
    if (!entry || entry.unread) socket.send({ type: "read", thread: view.id });
  }

  router.watch(check);
  threadList.watch(check);
  document.addEventListener("visibilitychange", check);
}
