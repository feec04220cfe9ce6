import { useLayoutEffect } from "../base/preact.js";
import { socket } from "../live/tab-objects.js";

/** Clears a thread's unread mark while `element` can be seen. A chat further down the page has not been read. */
export function useReadMark(view, element) {
  useLayoutEffect(() => {
    const thread = view.id;
    let [unread, inSight] = [true, false];
    /** Resolves to whether the view has found out what is new, which clearing the mark forgets. */
    let arrival = null;
    async function check() {
      if (!inSight || document.hidden) arrival = null;
      if (!unread || !inSight || document.hidden || socket.status !== "open") return;
      arrival ??= view.findMissed().then(() => true, () => false);
      if (!(await arrival)) arrival = null;
      if (!arrival || !unread) return;
      unread = false;
      socket.send({ type: "read", thread });
    }
    function mark() {
      unread = true;
      check();
    }
    const observer = new IntersectionObserver((entries) => {
      inSight = entries.at(-1).isIntersecting;
      check();
    });
    observer.observe(element);
    document.addEventListener("visibilitychange", check);
    const listeners = [
      socket.on("connected", mark),
      socket.on("frame", (frame) => frame.type === "sidebar.updated" && frame.thread === thread && frame.entry.unread && mark()),
    ];
    return () => {
      unread = false;
      observer.disconnect();
      document.removeEventListener("visibilitychange", check);
      for (const stop of listeners) stop();
    };
  }, [view]);
}
