/**
 * A double click acts once. Its second half would repeat the action, or hit whatever took the first button's place,
 * so it is dropped here, before any component hears of it.
 */
const CONTROLS = "button, a[href], [role=option]";
/** Where clicking quickly is meant. */
const STEPPERS = ".versions button";
const DOUBLE_TAP = { ms: 300, px: 16 };

/** The last click that counted, if it was on a control. */
let first = null;

/** Not every phone counts taps, so there the time and the place tell. */
function isRepeat({ detail, timeStamp, clientX, clientY, target }) {
  if (!first || (first.steps && target.closest(STEPPERS))) return false;
  const near = Math.hypot(clientX - first.clientX, clientY - first.clientY) < DOUBLE_TAP.px;
  return detail > 1 || (near && timeStamp - first.timeStamp < DOUBLE_TAP.ms && matchMedia("(pointer: coarse)").matches);
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onClick(event) {
  const { detail, timeStamp, clientX, clientY, target } = event;
  // A key or a script made this click.
  if (detail === 0) return;
  if (isRepeat(event)) drop(event);
  else first = target.closest(CONTROLS) && { timeStamp, clientX, clientY, steps: Boolean(target.closest(STEPPERS)) };
}

function onKeyDown(event) {
  if (event.repeat && event.key === "Enter" && event.target.closest(CONTROLS)) drop(event);
}

/** @param {GlobalEventHandlers} within */
export function ignoreDoubleClicks(within) {
  within.addEventListener("click", onClick, { capture: true });
  // The press alone would move the focus, select a word or open a list.
  within.addEventListener("mousedown", (event) => event.detail > 1 && isRepeat(event) && drop(event), { capture: true });
  within.addEventListener("keydown", onKeyDown, { capture: true });
}
