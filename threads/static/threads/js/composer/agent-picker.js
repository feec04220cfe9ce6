import { fill, gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Icon } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";
import { onDemand } from "../ui/on-demand.js";

const NextPromptDialog = onDemand(() => import("./next-prompt-dialog.js"), "NextPromptDialog", { styles: ["dialogs", "comparison"], opens: true });

const Item = ({ on, children, ...rest }) => html`
  <button type="button" aria-pressed=${on} ...${rest}><${Icon} name="check" /><span class="clipped">${children}</span></button>
`;

/**
 * Chooses who answers, and with which model: `onPick` gets the thread's fields that change. A thread's agent or model
 * may be one that this person couldn't choose. What is chosen for the next prompt alone is kept under `draft`.
 */
export function AgentPicker({ draft, name, model, onPick }) {
  const { agentList, openAgents } = useTab();
  const { entries } = useWatch(agentList);
  const [asking, setAsking] = useState(false);
  const current = agentList.named(name);
  const models = agentList.modelsFor(name);
  const choice = agentList.next.get(draft);
  const next = choice?.model && [choice.model, choice.compare_with].filter(Boolean);
  const titleOf = (picked) => picked.slice(picked.indexOf(":") + 1);
  let shown = model ? titleOf(model) : current?.model;
  if (next) shown = fill(gettext("%(model)s, next prompt only"), { model: next.map(titleOf).join(" + ") });
  const label = html`<span class="model clipped" data-next=${Boolean(next)}>${shown}</span>`;
  if (!name || !(openAgents || model || next || models.length > 0 || entries.some((agent) => agent !== current))) return html`<span class="agent">${label}</span>`;

  function pick(fields) {
    agentList.setNext(draft, null);
    onPick(fields);
  }

  const title = current ? agentList.titleOf(current) : name.startsWith("own-") ? gettext("Unavailable agent") : name;
  return html`
    <span class="agent">
      <${Menu} label=${gettext("Agent and model")} face=${html`<span class="clipped">${title}</span> ${label}`} onOpen=${() => agentList.refreshModels()}>
        <h3>${gettext("Agent")}</h3>
        ${entries.map(
          (agent) => html`<${Item} key=${agent.name} on=${agent === current} title=${agent.description}
            onClick=${() => pick({ agent: agent.name, ...(!agent.takes_any_model && { model: null }) })}>${agentList.titleOf(agent)}<//>`,
        )}
        ${openAgents && html`<button type="button" class="further" onClick=${() => openAgents()}>${gettext("Your agents…")}</button>`}
        ${(model || next || models.length > 0) &&
        html`<h3>${gettext("Model")}</h3>
          <${Item} on=${!model} onClick=${() => pick({ model: null })}>${gettext("The agent’s own")}<//>`}
        ${models.map(({ name: offered }) => html`<${Item} key=${offered} on=${offered === model} onClick=${() => pick({ model: offered })}>${offered}<//>`)}
        ${models.length > 0 &&
        html`<button type="button" class="further" onClick=${() => setAsking(true)}>${gettext("For one prompt, or two side by side…")}</button>`}
      <//>
      ${asking && html`<${NextPromptDialog} draft=${draft} models=${models} model=${model} onClose=${() => setAsking(false)} />`}
    </span>
  `;
}
