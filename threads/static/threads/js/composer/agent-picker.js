import { gettext } from "../base/i18n.js";
import { html, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";

/** Chooses who answers, and names its model. A thread's agent may be one that this person couldn't choose. */
export function AgentPicker({ name, onPick }) {
  const { agentList } = useTab();
  const { entries } = useWatch(agentList);
  const current = agentList.named(name);
  const choosable = entries.some((agent) => agent !== current);
  return html`
    <span class="agent">
      ${choosable &&
      html`<select class="plain" aria-label=${gettext("Agent")} title=${current?.description} value=${name}
        onChange=${(event) => onPick(event.target.value)}>
        ${!current && html`<option value=${name} disabled>${name}</option>`}
        ${entries.map((agent) => html`<option key=${agent.name} value=${agent.name}>${agent.title || agent.name}</option>`)}
      </select>`}
      <span class="model clipped" title=${gettext("Model")}>${current?.model}</span>
    </span>
  `;
}
