import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { IconButton } from "../ui/icon.js";

/** The chip of an agent that was picked with `@` for a draft. */
export function AskedAgent({ draft, onRemoved }) {
  const { agentList } = useTab();
  const { agent, ...rest } = agentList.next.get(draft) ?? {};
  const name = agentList.titleOf(agentList.named(agent) ?? { title: "", name: agent });

  function remove() {
    agentList.setNext(draft, rest.model ? rest : null);
    onRemoved();
  }

  return html`
    <ul class="mentions">
      <li class="chip">
        <span class="clipped" dir="auto">${fill(gettext("%(name)s answers this"), { name })}</span>
        <${IconButton} icon="close" label=${fill(gettext("Remove %(name)s"), { name })} onClick=${remove} />
      </li>
    </ul>
  `;
}
