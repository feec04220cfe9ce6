import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";

const PersonalDialog = onDemand(() => import("../personal/personal-dialog.js"), "PersonalDialog", { styles: ["personal"], opens: true });

export function Personalize() {
  const [open, setOpen] = useState(false);
  return html`
    <div class="archive">
      <button class="quiet" aria-haspopup="dialog" onClick=${() => setOpen(true)}><${Icon} name="person" />${gettext("Personalize")}</button>
      ${open && html`<${PersonalDialog} onClose=${() => setOpen(false)} />`}
    </div>
  `;
}
