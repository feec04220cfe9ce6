import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Icon } from "../ui/icon.js";
import { useDraft } from "./composer.js";

/** @import { View } from "../live/view.js" */

function beginsWith(text, name) {
  const start = text.trimStart().slice(0, name.length + 5).toLowerCase();
  return start.startsWith(`@${name.toLowerCase()}`) && !/^[.@+-]{0,3}[\p{L}\p{N}_]/u.test(start.slice(name.length + 1));
}

/**
 * Whether a draft is a note: the person says so, or it begins with somebody's name.
 * Choosing a note lasts until it is undone. Choosing a prompt in spite of the name lasts for that draft.
 * @param {View} view
 * @param {string} text
 */
export function useNote(view, text) {
  const { agentList, username } = useTab();
  const [chosen, choose] = useDraft(`${view.id}/kind`);
  const [outsiders, setOutsiders] = useState([]);
  const others = view.state.members.map((member) => member.username).filter((name) => name !== username);
  const addresses = (words) => [...others, ...outsiders].some((name) => beginsWith(words, name));
  const addressed = addresses(text);
  const asksAgent = Boolean(useWatch(agentList).next.get(view.id)?.agent);
  const on = chosen ? chosen === "note" : addressed && !asksAgent;
  const set = (note, words = text) => choose(note ? "note" : addresses(words) ? "prompt" : "");
  const button =
    (on || addressed || others.length > 0) &&
    html`<button type="button" class="plain note-switch" aria-pressed=${on} onClick=${() => set(!on)}
      title=${gettext("Write to the others, without asking the agent")}><${Icon} name="people" />${gettext("Note")}</button>`;
  return { on, set, button, setOutsiders, reset: () => chosen === "prompt" && choose("") };
}
