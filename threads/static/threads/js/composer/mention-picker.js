import { request } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useId, useState } from "../base/preact.js";
import { nameOf } from "../ui/thread-link.js";

const SHOWN = 6;
const PAUSE_MS = 120;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** What follows an `@` that starts the word before the caret, or null. */
export const queryAt = ({ value, selectionStart }) =>
  value.slice(0, selectionStart).match(/(?:^|\s)@([^\s@]{0,60})$/)?.[1] ?? null;

/** The search also finds a word deep in a chat, so only one whose name is being typed is chosen unasked. */
function isNamedBy(query, thread) {
  const [name, typed] = [nameOf(thread).toLowerCase(), query.toLowerCase()];
  return typed !== "" && [name, ...name.split(/[^\p{L}\p{N}]+/u)].some((word) => word.startsWith(typed));
}

/**
 * The list of threads that match `query`, steered from the text box, which keeps the focus.
 * A query that is the name of one of the `people` here addresses them, and chooses no thread.
 * Returns the `list`, the box's ARIA `attributes`, and `takeKey`, which says whether it used a key.
 */
export function useMentionPicker({ query, without, people, onPick, onDismiss }) {
  const id = useId();
  const [found, setFound] = useState(null);
  const [steppedTo, setSteppedTo] = useState(null);

  useEffect(() => {
    if (query === null) return setFound(null);
    let wanted = true;
    const timer = setTimeout(async () => {
      const search = new URLSearchParams({ limit: SHOWN + without.length, ...(query && { search: query }) });
      const page = await request("GET", `threads/?${search}`).catch((error) => ({ results: [], problem: error.message }));
      if (!wanted) return;
      setFound({ ...page, query });
      setSteppedTo(null);
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);

  const open = query !== null && found !== null;
  const threads = open ? found.results.filter((thread) => !without.includes(thread.id)).slice(0, SHOWN) : [];
  const addresses = people.some((name) => name.toLowerCase() === query?.toLowerCase());
  const index = steppedTo ?? (addresses ? -1 : threads.findIndex((thread) => isNamedBy(query, thread)));

  function takeKey({ key, shiftKey }) {
    if (!open || shiftKey) return false;
    if (key === "Escape") onDismiss();
    else if (threads.length === 0) return false;
    else if (key in STEPS) setSteppedTo((Math.max(index + STEPS[key], -1) + threads.length) % threads.length);
    else if (key === "Enter" && index < 0) return false;
    else if (key !== "Enter" && key !== "Tab") return false;
    // The list may still be that of an earlier query, and a mention shares a summary with everyone here.
    else if (found.query === query) onPick(threads[index] ?? threads[0]);
    return true;
  }

  const list =
    open &&
    html`<div class="mention-picker" onMouseDown=${(event) => event.preventDefault()}>
      <ul id=${id} role="listbox" aria-label=${gettext("Chats to mention")}>
        ${threads.map(
          (thread, place) => html`<li key=${thread.id} id=${`${id}-${place}`} role="option" class="clipped" dir="auto"
            aria-selected=${place === index} onClick=${() => onPick(thread)}>${nameOf(thread)}</li>`,
        )}
      </ul>
      ${threads.length === 0 && html`<p class="muted" role="status">${found.problem ?? gettext("No chat matches.")}</p>`}
    </div>`;
  const active = threads.length > 0 && { "aria-controls": id, "aria-activedescendant": index < 0 ? undefined : `${id}-${index}` };
  return { list, takeKey, attributes: { "aria-autocomplete": "list", ...active } };
}
