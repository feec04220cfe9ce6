import { useLayoutEffect, useRef, useState } from "../base/preact.js";

/** @import { View } from "../live/view.js" */

const AT_BOTTOM_PX = 24;

/**
 * Keeps a transcript at its bottom while the person is there, and still otherwise, also when older messages
 * arrive above. The view's `scroll`, `{top, following}`, outlives the transcript.
 * The bottom of an excerpt is not the thread's, so it is never followed.
 * @param {View} view
 */
export function useScroll(view) {
  const memory = view.scroll;
  const scroller = useRef(null);
  const anchor = useRef(null);
  const [following, setFollowing] = useState(memory.following);

  function moveTo(top) {
    scroller.current.scrollTop = top;
    memory.top = scroller.current.scrollTop;
  }

  /** Takes note of where the person has scrolled. Content that grew below them doesn't count as leaving. */
  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    if (scrollTop === memory.top) return;
    const atBottom = scrollHeight - scrollTop - clientHeight < AT_BOTTOM_PX;
    memory.following = !view.excerpt && (atBottom || (memory.following && scrollTop > memory.top));
    memory.top = scrollTop;
    setFollowing(memory.following);
  }

  /** Brings a box of the viewport to the upper part of the transcript, and stays there. */
  function bringUp(box) {
    const { top, height } = scroller.current.getBoundingClientRect();
    moveTo(scroller.current.scrollTop + box.top - top - height / 4);
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    memory.following = !view.excerpt && scrollHeight - scrollTop - clientHeight < AT_BOTTOM_PX;
    setFollowing(memory.following);
  }

  function follow() {
    view.showLatest();
    memory.following = true;
    setFollowing(true);
    moveTo(scroller.current.scrollHeight);
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    moveTo(memory.following ? element.scrollHeight : memory.top);
    const observer = new ResizeObserver(() => {
      onScroll();
      if (memory.following) moveTo(element.scrollHeight);
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);

  // The view decides whether to follow as it goes to another version, or comes back.
  useLayoutEffect(() => {
    setFollowing(memory.following);
    if (memory.following) moveTo(scroller.current.scrollHeight);
  }, [view.aside]);

  useLayoutEffect(() => {
    const first = scroller.current.querySelector("article");
    const { element, top } = anchor.current ?? {};
    if (element?.isConnected && element !== first) moveTo(scroller.current.scrollTop + element.offsetTop - top);
    anchor.current = { element: first, top: first?.offsetTop };
  });

  return { scroller, onScroll, following, follow, bringUp };
}
