import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";

const TrashDialog = onDemand(() => import("../dialogs/trash-dialog.js"), "TrashDialog", { styles: ["dialogs"], opens: true });

/** The sidebar's way to the deleted threads that the person owns. */
export function Trash() {
  const [open, setOpen] = useState(false);
  return html`
    <div class="archive">
      <button class="quiet" aria-haspopup="dialog" onClick=${() => setOpen(true)}><${Icon} name="trash" />${gettext("Trash")}</button>
      ${open && html`<${TrashDialog} onClose=${() => setOpen(false)} />`}
    </div>
  `;
}
