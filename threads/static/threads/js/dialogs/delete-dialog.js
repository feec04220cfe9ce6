import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** Asks before a deletion. Its children say what will be lost. */
export function DeleteDialog({ title, onDelete, onClose, children }) {
  const { run, working, problem } = useAction();
  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <p>${children}</p>
      <${Problem} text=${problem} />
      <footer>
        <button onClick=${onClose}>${gettext("Cancel")}</button>
        <button class="destructive" disabled=${working} onClick=${() => run(onDelete)}>${gettext("Delete")}</button>
      </footer>
    <//>
  `;
}
