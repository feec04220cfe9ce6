import { html, useId, useRef } from "../base/preact.js";
import { IconButton } from "./icon.js";

const GAP = 4;

/**
 * A button that opens a list of actions. The browser's popover gives it Escape, light dismissal and focus order.
 * A `face` is shown on the button in place of an icon.
 */
export function Menu({ label, icon = "more", face = null, onOpen = null, children }) {
  const id = useId();
  const menu = useRef(null);

  function open(event) {
    event.preventDefault();
    if (!menu.current.togglePopover()) return;
    onOpen?.();
    const button = event.currentTarget.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = menu.current;
    const fitsBelow = button.bottom + height + 2 * GAP < innerHeight;
    const top = fitsBelow ? button.bottom + GAP : button.top - height - GAP;
    // With room on neither side, it covers its button.
    style.top = `${Math.max(GAP, Math.min(top, innerHeight - height - GAP))}px`;
    const left = menu.current.matches(":dir(rtl)") !== Boolean(face) ? button.left : button.right - width;
    style.left = `${Math.max(GAP, Math.min(left, innerWidth - width - GAP))}px`;
    items()[0]?.focus();
  }

  const items = () => [...menu.current.querySelectorAll("a, button:enabled")];

  function step(event) {
    const all = items();
    const index = all.indexOf(event.target);
    const next = { ArrowDown: (index + 1) % all.length, ArrowUp: index - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    all.at(next).focus();
  }

  // The menu closes before its item acts, so that a dialog finds the focus on the button, and returns it there.
  return html`
    ${face
      ? html`<button type="button" class="plain" title=${label} popovertarget=${id} onClick=${open}>${face}</button>`
      : html`<${IconButton} icon=${icon} label=${label} popovertarget=${id} onClick=${open} />`}
    <div class="menu" popover="auto" id=${id} ref=${menu} onKeyDown=${step} onClickCapture=${() => menu.current.hidePopover()}>${children}</div>
  `;
}
