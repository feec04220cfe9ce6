import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { onDemand } from "../ui/on-demand.js";

const BetterModel = onDemand(() => import("./better-model.js"), "BetterModel", { styles: ["dialogs"], opens: true });

/** Says so when the thread runs on the small local model, and how to connect a better one. */
export function ModelNote({ agent, model }) {
  const { agentList } = useTab();
  const [open, setOpen] = useState(false);
  const { models } = useWatch(agentList);
  if (!(model ? models?.find(({ name }) => name === model) : agentList.named(agent))?.small) return null;
  return html`
    <p class="model-note">
      ${gettext("This is a small local model, and it often gets things wrong.")}${" "}
      <button onClick=${() => setOpen(true)}>${gettext("Connect a better one")}</button>
    </p>
    ${open && html`<${BetterModel} onClose=${() => setOpen(false)} />`}
  `;
}
