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
  const moves = useRef(0);
  const [following, setFollowing] = useState(memory.following);

  function moveTo(top) {
    scroller.current.scrollTop = top;
    memory.top = scroller.current.scrollTop;
  }

  /** Takes note of where the person has scrolled. Content that grew below them doesn't count as leaving. */
  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    if (scrollTop === memory.top) return;
    // The browser also moves it, when what is shown gets shorter.
    if (scrollHeight - clientHeight >= memory.top - 1) moves.current += 1;
    const atBottom = scrollHeight - scrollTop - clientHeight < AT_BOTTOM_PX;
    memory.following = !view.excerpt && (atBottom || (memory.following && scrollTop > memory.top));
    memory.top = scrollTop;
    setFollowing(memory.following);
  }

  /** Runs `step` now, and in each frame for as long as text or a component is still on its way in. */
  function whileFilling(step) {
    let frame;
    function run() {
      if (!scroller.current) return;
      step();
      if (scroller.current.querySelector("[data-filling]")) frame = requestAnimationFrame(run);
    }
    run();
    return () => cancelAnimationFrame(frame);
  }

  /** Like `whileFilling`, and tells `step` whether the person has left the place alone so far. */
  function hold(step) {
    const before = moves.current;
    let first = true;
    return whileFilling(() => {
      if (!first) onScroll();
      first = false;
      step(moves.current === before);
    });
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
    moves.current += 1;
    memory.following = true;
    setFollowing(true);
    moveTo(scroller.current.scrollHeight);
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    const { top } = memory;
    if (memory.following) moveTo(element.scrollHeight);
    else if (!view.found || view.found.visited) hold((untouched) => untouched && moveTo(top));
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
    let { element, top, release } = anchor.current ?? {};
    if (element?.isConnected && element !== first) {
      release?.();
      release = whileFilling(() => {
        if (!element.isConnected || element.offsetTop === top) return;
        moveTo(scroller.current.scrollTop + element.offsetTop - top);
        top = element.offsetTop;
      });
    }
    anchor.current = { element: first, top: first?.offsetTop, release };
  });

  return { scroller, onScroll, following, follow, bringUp, hold };
}
