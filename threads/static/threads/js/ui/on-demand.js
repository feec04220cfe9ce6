import { gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useRef, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { addSheet } from "./sheets.js";
import { toast } from "./toast.js";

const RETRY_MS = 2000;
const SLOW_MS = 1500;
const RELOAD = { label: gettext("Reload the page"), run: () => location.reload() };

/**
 * A browser remembers a failed import until the page is reloaded, so none is tried while the server is away.
 * @returns {Promise<{component?: unknown, problem?: string, action?: typeof RELOAD}>}
 */
async function fetchPart(load, name, styles, socket) {
  const unsure = socket.status === "lost" || !navigator.onLine;
  if (unsure && !(await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => null))?.ok) {
    return { problem: gettext("The server can’t be reached. Try again in a moment.") };
  }
  const [module] = await Promise.all([load(), ...styles.map(addSheet)]).catch(() => []);
  return module?.[name] ? { component: module[name] } : { problem: gettext("This part of the page couldn’t be loaded."), action: RELOAD };
}

/**
 * A component that is fetched, with its `styles`, when it is first drawn.
 * One that `opens` at the person's request takes the focus, and has an `onClose`.
 * @template Module
 * @param {() => Promise<Module>} load
 * @param {keyof Module} name
 * @param {{styles?: string[], opens?: boolean}} [options]
 */
export function onDemand(load, name, { styles = [], opens = false } = {}) {
  let Loaded = null;
  return function OnDemand(props) {
    const { socket } = useTab();
    const [outcome, setOutcome] = useState(null);
    const { problem, action } = outcome ?? {};
    const attempt = async () => {
      const fetched = await fetchPart(load, name, styles, socket);
      Loaded ??= fetched.component;
      setOutcome(fetched);
    };
    useLayoutEffect(() => {
      if (Loaded) return;
      if (!outcome) return void attempt();
      if (opens) {
        toast(problem, { action, key: "on demand" });
        return void props.onClose();
      }
      const timer = action ? undefined : setTimeout(attempt, RETRY_MS);
      return () => clearTimeout(timer);
    }, [outcome]);

    if (Loaded) return html`<${Loaded} ...${props} />`;
    if (opens) return html`<${KeyHolder} onClose=${props.onClose} arrived=${() => Boolean(Loaded)} />`;
    if (!problem) return html`<span hidden data-filling></span>`;
    return html`<p class="problem" role="alert">
      ${action ? html`${problem} <button type="button" onClick=${action.run}>${action.label}</button>` : gettext("This will show when the connection is back.")}
    </p>`;
  };
}

/** Takes what is typed while a dialog or an editor is on its way, and types it there. */
function KeyHolder({ onClose, arrived }) {
  const field = useRef(null);
  useLayoutEffect(() => {
    const input = field.current;
    const root = input.getRootNode();
    const opener = root.activeElement;
    input.focus({ preventScroll: true });
    let dismiss = null;
    const timer = setTimeout(() => (dismiss = toast(gettext("Loading…"))), SLOW_MS);
    return () => {
      clearTimeout(timer);
      dismiss?.();
      // A dialog returns the focus to where it finds it.
      if (root.activeElement === input) opener?.focus({ preventScroll: true });
      if (input.value && arrived()) queueMicrotask(() => root.activeElement !== opener && document.execCommand("insertText", false, input.value));
    };
  }, []);
  const onKeyDown = ({ key }) => key === "Escape" && onClose();
  return html`<input ref=${field} class="visually-hidden" aria-label=${gettext("Loading…")} onKeyDown=${onKeyDown} />`;
}
