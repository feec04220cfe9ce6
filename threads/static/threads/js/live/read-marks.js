/** @import { Socket } from "./socket.js" */

/**
 * Clears the unread mark of the thread on screen, whenever the tab is visible.
 * Whenever the person comes to it, the view first finds out what is new, which clearing the mark forgets.
 * The server tells the person's other tabs.
 * @param {Socket} socket
 */
export function keepRead(socket, router, threadList) {
  let handled = null;
  /** One unbroken look at a thread. */
  let visit = null;
  let shown = null;

  async function arrive(view) {
    const mine = { view, ready: false };
    visit = mine;
    try {
      await view.findMissed();
      mine.ready = true;
      check();
    } catch {
      // The thread stays unread, and the next check tries again.
      if (visit === mine) visit = null;
    }
  }

  function check() {
    const { view } = router;
    if (shown && shown !== view) shown.missed = null;
    shown = view;
    if (document.hidden || visit?.view !== view) visit = null;
    if (!view || document.hidden || socket.status !== "open" || !threadList.listing(null).loaded) return;
    if (!visit) arrive(view);
    if (!visit.ready) return;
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
