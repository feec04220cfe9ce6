import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { messageUrl } from "../base/urls.js";
import { copy } from "../ui/clipboard.js";
import { Menu } from "../ui/menu.js";
import { onDemand } from "../ui/on-demand.js";
import { toast } from "../ui/toast.js";
import { toastFailure } from "../ui/toast-failure.js";
import { fork } from "./fork.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage } from "../types.js" */

const MissedDialog = onDemand(() => import("./missed-dialog.js"), "MissedDialog", { opens: true });

/**
 * What any member can do with any message.
 * @param {{view: View, message: ThreadMessage, shared: boolean}} props
 */
export function MessageMenu({ view, message: { id, position }, shared }) {
  const { router } = useTab();
  const [summarizing, setSummarizing] = useState(false);

  async function copyLink() {
    await copy(new URL(messageUrl(view.id, id), location.href).href);
    toast(gettext("Link copied. It opens for members of this chat."));
  }

  return html`
    <${Menu} label=${gettext("More actions")}>
      <button onClick=${() => toastFailure(copyLink)}>${gettext("Copy link")}</button>
      ${position !== null && shared && html`<button onClick=${() => fork(router, view.id, id)}>${gettext("Ask aside, in private")}</button>`}
      ${position !== null && html`<button onClick=${() => setSummarizing(true)}>${gettext("Catch up from here")}</button>`}
    <//>
    ${summarizing && html`<${MissedDialog} thread=${view.id} since=${id} onClose=${() => setSummarizing(false)} />`}
  `;
}
