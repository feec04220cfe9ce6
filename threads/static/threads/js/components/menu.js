import { html, useId, useRef } from "../preact.js";
import { IconButton } from "./icon.js";

const GAP = 4;

/** A button that opens a list of actions. The browser's popover gives it Escape, light dismissal and focus order. */
export function Menu({ label, icon = "more", children }) {
  const id = useId();
  const menu = useRef();

  function open(event) {
    event.preventDefault();
    if (!menu.current.togglePopover()) return;
    const button = event.currentTarget.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = menu.current;
    const fitsBelow = button.bottom + height + 2 * GAP < innerHeight;
    style.top = `${fitsBelow ? button.bottom + GAP : button.top - height - GAP}px`;
    style.left = `${Math.max(GAP, button.right - width)}px`;
  }

  return html`
    <${IconButton} icon=${icon} label=${label} popovertarget=${id} onClick=${open} />
    <div class="menu" popover="auto" id=${id} ref=${menu} onClick=${() => menu.current.hidePopover()}>${children}</div>
  `;
}
