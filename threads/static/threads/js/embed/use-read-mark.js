import { useLayoutEffect } from "../base/preact.js";
import { socket } from "../live/tab-objects.js";

/** Clears a thread's unread mark while `element` can be seen. A chat further down the page has not been read. */
export function useReadMark(thread, element) {
  useLayoutEffect(() => {
    let [unread, inSight] = [true, false];
    function check() {
      if (!unread || !inSight || document.hidden || socket.status !== "open") return;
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
      observer.disconnect();
      document.removeEventListener("visibilitychange", check);
      for (const stop of listeners) stop();
    };
  }, [thread]);
}
