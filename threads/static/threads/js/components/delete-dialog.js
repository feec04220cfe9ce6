import { gettext } from "../i18n.js";
import { html } from "../preact.js";
import { Dialog } from "./dialog.js";
import { Problem } from "./problem.js";
import { useAction } from "./use-action.js";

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
