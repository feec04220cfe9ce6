import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** The tools that this chat runs without asking. An editor can take each back. */
export function AllowedToolsDialog({ thread, onClose }) {
  const { run, working, problem } = useAction();
  const takeBack = (name) => run(() => request("DELETE", threadPath(thread.id, `allowed-tools/${encodeURIComponent(name)}/`)));
  const row = (name) => html`
    <li key=${name}>
      <code>${name}</code>
      ${thread.role !== "viewer" && html`<button disabled=${working} onClick=${() => takeBack(name)}>${gettext("Ask again")}</button>`}
    </li>
  `;
  return html`
    <${Dialog} title=${gettext("Always allowed")} onClose=${onClose}>
      <p class="muted">
        ${thread.allowed_tools.length
          ? gettext("These tools run in this chat without asking. A change holds from the next answer.")
          : gettext("No tool is always allowed in this chat.")}
      </p>
      <ul class="allowed-tools">${thread.allowed_tools.map(row)}</ul>
      <${Problem} text=${problem} />
    <//>
  `;
}
