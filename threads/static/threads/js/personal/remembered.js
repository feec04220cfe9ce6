import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { useArguments } from "../transcript/tool-arguments.js";
import { StateLabel } from "../transcript/tool-call.js";
import { onDemand } from "../ui/on-demand.js";

const PersonalDialog = onDemand(() => import("./personal-dialog.js"), "PersonalDialog", { styles: ["personal"], opens: true });

/** The result tells our tool from a site's own of that name. */
export const isRemembered = (call, result) => call.name === "remember" && result?.content === "Remembered.";

/** A call of `remember` that succeeded. Unlike other calls it never folds, and shows its whole text. */
export function Remembered({ call, result, state }) {
  const [managing, setManaging] = useState(false);
  const text = useArguments(call)?.find(([name]) => name === "text")?.[1] ?? call.arguments;
  return html`
    <div class="card remembered" role="note">
      <p><strong>${gettext("Remembered")}</strong> <bdi>${text}</bdi></p>
      <${StateLabel} call=${call} result=${result} state=${state} />
      <button type="button" class="quiet" aria-haspopup="dialog" onClick=${() => setManaging(true)}>${gettext("Manage")}</button>
    </div>
    ${managing && html`<${PersonalDialog} onClose=${() => setManaging(false)} />`}
  `;
}
