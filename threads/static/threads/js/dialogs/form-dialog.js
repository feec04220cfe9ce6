import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** A dialog of fields. It closes once `onSave` succeeds; otherwise it says why, and keeps what was typed. */
export function FormDialog({ title, action = gettext("Save"), ready = true, onSave, onClose, children }) {
  const { run, working, problem } = useAction();

  async function save(event) {
    event.preventDefault();
    if (await run(onSave)) onClose();
  }

  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <form onSubmit=${save}>
        ${children}
        <${Problem} text=${problem} />
        <footer>
          <button type="button" onClick=${onClose}>${gettext("Cancel")}</button>
          <button class="primary" disabled=${working || !ready}>${action}</button>
        </footer>
      </form>
    <//>
  `;
}
