import { request } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useId, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { nameOf } from "../ui/thread-link.js";

/** How many of each kind. */
const SHOWN = 4;
const PAUSE_MS = 120;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const KINDS = { member: gettext("Person"), agent: gettext("Agent"), outsider: gettext("Not in this chat"), thread: gettext("Chat") };

/** What follows an `@` that starts the word before the caret, or null. */
export const queryAt = ({ value, selectionStart }) => value.slice(0, selectionStart).match(/(?:^|\s)@(?!@)(\S{0,150})$/)?.[1] ?? null;

const isNamedBy = (query, name) =>
  [name, ...name.split(/[^\p{L}\p{N}]+/u)].some((word) => word.toLowerCase().startsWith(query.toLowerCase()));
const search = (path, fields) => request("GET", `${path}?${new URLSearchParams(fields)}`).catch((error) => ({ results: [], problem: error.message }));

/**
 * The list of people, agents and threads that match `query`, steered from the text box, which keeps the focus.
 * `people` are the members, if there is a thread yet. `without` are threads not to offer, or null for all of them.
 * `onPick` gets `{kind, name, value}`. Returns the `list`, the box's ARIA `attributes`, and `takeKey`, which says whether it used a key.
 */
export function useMentionPicker({ query, without, people, onPick, onDismiss }) {
  const { agentList, username } = useTab();
  const id = useId();
  const [found, setFound] = useState(null);
  const [steppedTo, setSteppedTo] = useState(null);

  useEffect(() => {
    setSteppedTo(null);
    if (query === null) return setFound(null);
    let wanted = true;
    const timer = setTimeout(async () => {
      const [threads, others] = await Promise.all([
        without && search("threads/", { limit: SHOWN + without.length, ...(query && { search: query }) }),
        query && people.length > 0 && search("people/", { q: query, limit: SHOWN * 3 }),
      ]);
      if (wanted) setFound({ threads: threads?.results ?? [], others: others?.results ?? [], problem: threads?.problem, query });
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);

  const offer = (kind, values, nameFor = (value) => value) => values.slice(0, SHOWN).map((value) => ({ kind, value, name: nameFor(value) }));
  const agents = agentList.entries.length > 1 ? agentList.entries : [];
  // What is known already comes first, so that nothing moves when the search answers.
  const options =
    query === null
      ? []
      : [
          ...offer("member", people.filter((name) => name !== username && isNamedBy(query, name))),
          ...offer("agent", agents.filter((agent) => isNamedBy(query, agentList.titleOf(agent))), agentList.titleOf),
          ...offer("outsider", found?.others.map((other) => other.username).filter((name) => !people.includes(name)) ?? []),
          ...offer("thread", found?.threads.filter((thread) => without && !without.includes(thread.id)) ?? [], nameOf),
        ];
  const open = query !== null && (found !== null || options.length > 0);
  // A whole username needs no picking. The search also finds words deep in a chat, so only a name that is being typed is chosen unasked.
  const whole = [...people, ...(found?.others ?? []).map((other) => other.username)].some((name) => name.toLowerCase() === query?.toLowerCase());
  const index = steppedTo ?? (whole || !query ? -1 : options.findIndex(({ kind, name }) => kind !== "outsider" && isNamedBy(query, name)));

  function takeKey({ key, shiftKey }) {
    if (!open || shiftKey) return false;
    const option = options[index] ?? options[0];
    if (key === "Escape") onDismiss();
    else if (!option) return false;
    else if (key in STEPS) setSteppedTo((Math.max(index + STEPS[key], -1) + options.length) % options.length);
    else if (key === "Enter" && index < 0) return false;
    else if (key !== "Enter" && key !== "Tab") return false;
    // The threads may still be those of an earlier query, and a mention shares a summary with everyone here.
    else if (option.kind !== "thread" || found.query === query) onPick(option);
    return true;
  }

  const list =
    open &&
    html`<div class="mention-picker" onMouseDown=${(event) => event.preventDefault()}>
      <ul id=${id} role="listbox" aria-label=${gettext("People, agents and chats")}>
        ${options.map(
          (option, place) => html`<li id=${`${id}-${place}`} role="option" aria-selected=${place === index} onClick=${() => onPick(option)}
            ref=${(row) => place === steppedTo && row?.scrollIntoView({ block: "nearest" })}>
            <span class="clipped" dir="auto">${option.name}</span> <small>${KINDS[option.kind]}</small>
          </li>`,
        )}
      </ul>
      ${options.length === 0 && html`<p class="muted" role="status">${found.problem ?? gettext("Nothing matches.")}</p>`}
    </div>`;
  const active = options.length > 0 && { "aria-controls": id, "aria-activedescendant": index < 0 ? undefined : `${id}-${index}` };
  return { list, takeKey, attributes: { "aria-autocomplete": "list", ...active } };
}
