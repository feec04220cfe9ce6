import { requestAll } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useId, useLayoutEffect, useState } from "../base/preact.js";
import { onDemand } from "../ui/on-demand.js";
import { BlanksDialog } from "./blanks-dialog.js";

/** @import { SavedPrompt } from "./prompts-dialog.js" */

const PromptsDialog = onDemand(() => import("./prompts-dialog.js"), "PromptsDialog", { opens: true });

const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const IME_KEY_CODE = 229;

/** The exact name comes first, then names that begin so. Of two alike, the person's own. */
function matching(prompts, query) {
  const rank = ({ name, role }) => 2 * (name === query ? 0 : name.startsWith(query) ? 1 : 2) + Number(role !== "owner");
  return prompts.filter(({ name }) => name.includes(query)).sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}

/**
 * The saved prompts that match `text`, a slash and a word. It is steered from the text `box`, which keeps the focus.
 * Enter still sends a word that begins no name, since an outside agent may have such commands.
 */
export function PromptPicker({ text, box, onInput }) {
  const id = useId();
  const query = text.slice(1).toLowerCase();
  const [{ prompts, problem }, setFound] = useState(/** @type {{prompts?: SavedPrompt[], problem?: string}} */ ({}));
  const [stepped, setStepped] = useState(null);
  const [hiddenAt, setHiddenAt] = useState(box.current?.matches(":focus") ? null : text);
  const [filling, setFilling] = useState(null);
  const [managing, setManaging] = useState(false);
  useEffect(() => {
    if (!managing) requestAll("saved-prompts/").then((prompts) => setFound({ prompts }), (error) => setFound({ prompts: [], problem: error.message }));
  }, [managing]);

  const inDialog = Boolean(filling) || managing;
  const wanted = hiddenAt !== text && !inDialog;
  const open = wanted && Boolean(prompts);
  const matches = matching(prompts ?? [], query);
  // The place after the last match is the way to the dialog.
  const places = matches.length + 1;
  const index = stepped?.text === text ? stepped.index : query === "" || matches[0]?.name.startsWith(query) ? 0 : -1;

  function insert(words) {
    setFilling(null);
    setHiddenAt(words);
    onInput(words);
  }

  function pick(prompt) {
    setStepped(null);
    if (!prompt) setManaging(true);
    else if (prompt.blanks.length > 0) setFilling(prompt);
    else insert(prompt.text);
  }

  function takeKey({ key, shiftKey, altKey, isComposing, keyCode }) {
    if (!wanted || shiftKey || altKey || isComposing || keyCode === IME_KEY_CODE) return false;
    if (key === "Escape") setHiddenAt(text);
    else if (!open) return key === "Enter";
    else if (key in STEPS) setStepped({ text, index: (Math.max(index + STEPS[key], -1) + places) % places });
    else if (key === "Enter" && index >= 0) pick(matches[index]);
    else if (key === "Tab" && matches[Math.max(index, 0)]) pick(matches[Math.max(index, 0)]);
    else return false;
    return true;
  }

  // Chromium gives the box the focus back without a caret, and then drops what is typed.
  useLayoutEffect(() => {
    const field = box.current;
    if (!inDialog) return;
    return () =>
      queueMicrotask(() => {
        field.blur();
        field.focus();
      });
  }, [inDialog]);

  useLayoutEffect(() => {
    const field = box.current;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    function onKeyDown(event) {
      if (!takeKey(event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    field.addEventListener("keydown", onKeyDown, options);
    field.addEventListener("blur", () => setHiddenAt(text), options);
    for (const type of ["focus", "input"]) field.addEventListener(type, () => setHiddenAt(null), options);
    const active = open && index >= 0 ? field.form.querySelectorAll(".prompt-picker li")[index] : null;
    if (open) field.setAttribute("aria-controls", id);
    if (active) field.setAttribute("aria-activedescendant", active.id);
    active?.scrollIntoView({ block: "nearest" });
    return () => {
      listening.abort();
      if (open) for (const name of ["aria-controls", "aria-activedescendant"]) field.removeAttribute(name);
    };
  });

  const option = (place) => ({ id: `${id}-${place}`, role: "option", "aria-selected": place === index, onClick: () => pick(matches[place]) });
  // The dialogs' forms lie inside the composer's, which must not send.
  return html`
    ${open &&
    html`<div class="mention-picker prompt-picker" onMouseDown=${(event) => event.preventDefault()}>
      ${matches.length === 0 && html`<p class="muted" role="status">${problem ?? gettext("No saved prompt matches.")}</p>`}
      <ul id=${id} role="listbox" aria-label=${gettext("Saved prompts")}>
        ${matches.map(
          (prompt, place) => html`<li key=${prompt.id} ...${option(place)}>
            <span class="clipped"><bdi>/${prompt.name}</bdi> ${prompt.role !== "owner" && html`<bdi class="muted">${prompt.owner}</bdi>`}</span>
            <small class="muted clipped" dir="auto">${prompt.text.slice(0, 120)}</small>
          </li>`,
        )}
        <li key="manage" class="manage" ...${option(matches.length)}>${gettext("Manage saved prompts…")}</li>
      </ul>
    </div>`}
    <div onSubmit=${(event) => event.stopPropagation()}>
      ${filling && html`<${BlanksDialog} prompt=${filling} onFilled=${insert} onClose=${() => setFilling(null)} />`}
      ${managing && html`<${PromptsDialog} onClose=${() => setManaging(false)} />`}
    </div>
  `;
}
