import { fill, gettext } from "../base/i18n.js";
import { html, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { IconButton } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";
import { toastFailure } from "../ui/toast-failure.js";
import { changeBranch } from "./branching.js";
import { fork } from "./fork.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage, Thumb } from "../types.js" */

const THUMBS = [
  { thumb: "up", icon: "thumbUp", label: gettext("Good answer") },
  { thumb: "down", icon: "thumbDown", label: gettext("Bad answer") },
];

/**
 * What can be done with a finished answer. `rating` is this person's own thumb on it.
 * @param {{view: View, message: ThreadMessage, writes: boolean, rating?: Thumb}} props
 */
export function AnswerActions({ view, message, writes, rating }) {
  const { router } = useTab();
  const rate = (thumb) => toastFailure(() => view.rate(message.id, thumb === rating ? null : thumb));
  return html`
    ${THUMBS.map(
      ({ thumb, icon, label }) =>
        html`<${IconButton} icon=${icon} label=${label} aria-pressed=${thumb === rating} onClick=${() => rate(thumb)} />`,
    )}
    ${writes && html`<${Regenerate} view=${view} message=${message} />`}
    <${IconButton} icon="fork" label=${gettext("Fork from here")} onClick=${() => fork(router, view.id, message.id)} />
  `;
}

/** @param {{view: View, message: ThreadMessage}} props */
function Regenerate({ view, message }) {
  const { agentList } = useTab();
  const { entries } = useWatch(agentList);
  const models = agentList.modelsFor(view.state.agent);
  const regenerate = (agent, model) =>
    toastFailure(() => changeBranch(view, "regenerate/", { message: message.id, agent, model }));
  const label = gettext("Regenerate");
  if (entries.length < 2 && models.length === 0) return html`<${IconButton} icon="again" label=${label} onClick=${() => regenerate(entries[0]?.name)} />`;
  return html`
    <${Menu} icon="again" label=${label}>
      <button onClick=${() => regenerate(null)}>${gettext("Try again")}</button>
      ${entries.length > 1 &&
      entries.map(
        (agent) =>
          html`<button key=${agent.name} onClick=${() => regenerate(agent.name)}>${fill(gettext("With %(agent)s"), { agent: agentList.titleOf(agent) })}</button>`,
      )}
      ${models.map(({ name }) => html`<button key=${name} onClick=${() => regenerate(null, name)}>${fill(gettext("With %(model)s"), { model: name })}</button>`)}
    <//>
  `;
}
