import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { onDemand } from "../ui/on-demand.js";

/** @import { View } from "../live/view.js" */
/** @import { PendingPrompt } from "../types.js" */

const Queued = onDemand(() => import("./queued-prompt.js"), "Queued");
const EditQueued = onDemand(() => import("./queued-prompt.js"), "EditQueued", { opens: true });

/**
 * The prompts that wait above the composer: queued on the server, not sent yet, or refused.
 * @param {{view: View, unsent: PendingPrompt[], onTakeBack: (prompt: PendingPrompt) => void}} props
 */
export function Queue({ view, unsent, onTakeBack }) {
  const [editing, setEditing] = useState(null);
  const queued = view.state.messages.filter((message) => message.status === "queued" && !message.note);
  // These come first, since the end of a long list is out of sight.
  const refused = unsent.filter((prompt) => prompt.refusal);
  const list = html`
    <ul class="queue" aria-label=${gettext("Waiting messages")}>
      ${refused.map((prompt) => html`<${Refused} key=${prompt.id} prompt=${prompt} onTakeBack=${onTakeBack} />`)}
      ${queued.map((message) => html`<${Queued} key=${message.id} view=${view} message=${message} onEdit=${setEditing} />`)}
      ${unsent.filter((prompt) => !prompt.refusal).map(
        (prompt) => html`<li key=${prompt.id}>
          <span class="text clipped" dir="auto">${prompt.text}</span>
          <span class="muted">${prompt.note ? gettext("Note, waiting to send") : gettext("Waiting to send")}</span>
        </li>`,
      )}
    </ul>
  `;
  return html`
    ${queued.length + unsent.length > 0 && list}
    ${editing && html`<${EditQueued} view=${view} message=${editing} onClose=${() => setEditing(null)} />`}
  `;
}

/** @param {{prompt: PendingPrompt, onTakeBack: (prompt: PendingPrompt) => void}} props */
function Refused({ prompt, onTakeBack }) {
  const { outbox } = useTab();
  function edit() {
    onTakeBack(prompt);
    outbox.remove(prompt.id);
  }
  return html`
    <li class="refused">
      <span class="text clipped" dir="auto">${prompt.text.slice(0, 500)}</span>
      <button class="quiet" onClick=${() => outbox.send(prompt)}>${gettext("Try again")}</button>
      <button class="quiet" onClick=${edit}>${gettext("Edit")}</button>
      <p role="alert" dir="auto">${gettext("Not sent.")} ${prompt.refusal}</p>
    </li>
  `;
}
