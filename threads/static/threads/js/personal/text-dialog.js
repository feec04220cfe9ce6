import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { FormDialog } from "../dialogs/form-dialog.js";

/**
 * Edits one `text`. `onSave` gets the new text and the one that it replaces.
 * After a conflict, `readSaved` fetches what was saved meanwhile, and the person sees that before they replace it.
 */
export function TextDialog({ title, label, hint, text, rows = 8, onSave, readSaved, onClose, children }) {
  const [typed, setTyped] = useState(text);
  const [newer, setNewer] = useState(null);

  async function save() {
    try {
      await onSave(typed, newer ?? text);
    } catch (error) {
      if (error.status === 409 && readSaved) setNewer(await readSaved());
      throw error;
    }
  }

  return html`
    <${FormDialog} title=${title} action=${newer === null ? gettext("Save") : gettext("Replace")} onSave=${save} onClose=${onClose}>
      <div class="personal">
        ${children}
        <label>${label}<textarea rows=${rows} dir="auto" value=${typed} onInput=${(event) => setTyped(event.target.value)}></textarea></label>
        <p class="muted">${hint}</p>
        ${newer !== null && html`<label>${gettext("As it is saved now")}<textarea rows="4" dir="auto" readonly value=${newer}></textarea></label>`}
      </div>
    <//>
  `;
}
