import { fill, gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { onDemand } from "../ui/on-demand.js";

/** @import { View } from "../live/view.js" */

const MissedDialog = onDemand(() => import("./missed-dialog.js"), "MissedDialog", { opens: true });

/**
 * Stands above the first message that was new when the person came to the thread.
 * @param {{view: View}} props
 */
export function NewLine({ view }) {
  const { first, count } = view.missed;
  const [asking, setAsking] = useState(false);
  return html`
    <div class="new-line">
      <span role="status">${fill(gettext("%(count)s new"), { count })}</span>
      <button class="quiet" onClick=${() => setAsking(true)}>${gettext("What did I miss?")}</button>
      ${asking && html`<${MissedDialog} thread=${view.id} since=${first} onClose=${() => setAsking(false)} />`}
    </div>
  `;
}
