import { gettext } from "../base/i18n.js";
import { Observable } from "../base/observable.js";
import { html, useEffect, useState, useWatch } from "../base/preact.js";
import { IconButton } from "./icon.js";

const SHOWN_FOR_MS = 8000;
const MAX_TOASTS = 3;

const shelf = Object.assign(new Observable(), { toasts: [] });
let made = 0;

/**
 * Shows a passing note, with a button if it has an `action`. It replaces any toast of the same `key`.
 * Returns a function that takes it away.
 * @param {string} text
 * @param {{action?: {label: string, run: () => unknown}, key?: string}} [options]
 */
export function toast(text, { action, key } = {}) {
  const id = ++made;
  const others = shelf.toasts.filter((other) => key === undefined || other.key !== key);
  shelf.toasts = [...others, { id, key, text, action }].slice(-MAX_TOASTS);
  shelf.changed();
  return () => dismiss(id);
}

function dismiss(id) {
  shelf.toasts = shelf.toasts.filter((other) => other.id !== id);
  shelf.changed();
}

export function Toasts() {
  const { toasts } = useWatch(shelf);
  return html`
    <div class="toasts" aria-live="polite">
      ${toasts.map(({ id, text, action }) => html`<${Toast} key=${id} id=${id} text=${text} action=${action} />`)}
    </div>
  `;
}

/** It stays for as long as the pointer or the focus is on it. */
function Toast({ id, text, action }) {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    const timer = held ? undefined : setTimeout(() => dismiss(id), SHOWN_FOR_MS);
    return () => clearTimeout(timer);
  }, [held]);

  async function act() {
    dismiss(id);
    try {
      await action.run();
    } catch (error) {
      toast(error.message);
    }
  }

  const [hold, release] = [() => setHeld(true), () => setHeld(false)];
  return html`
    <div class="toast" onPointerEnter=${hold} onPointerLeave=${release} onfocusin=${hold} onfocusout=${release}>
      <p dir="auto">${text}</p>
      ${action && html`<button onClick=${act}>${action.label}</button>`}
      <${IconButton} icon="close" label=${gettext("Dismiss")} onClick=${() => dismiss(id)} />
    </div>
  `;
}
