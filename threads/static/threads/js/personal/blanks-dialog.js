import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";

/** As `BLANK` in `threads/saved_prompts/models.py`. */
const BLANK = /\{\{([^{}\n]{1,60})\}\}/gu;
const IME_KEY_CODE = 229;

/** Enter goes to the next blank, and from the last one inserts. On a touch screen it starts a line. */
function onKeyDown(event) {
  const { key, shiftKey, isComposing, keyCode, target } = event;
  if (key !== "Enter" || shiftKey || isComposing || keyCode === IME_KEY_CODE || matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  const fields = [...target.form.querySelectorAll("textarea")];
  const next = fields[fields.indexOf(target) + 1];
  if (next) next.focus();
  else target.form.requestSubmit();
}

/** Asks for each of a saved prompt's blanks. One that is left empty stays as it was written. */
export function BlanksDialog({ prompt, onFilled, onClose }) {
  const [values, setValues] = useState(new Map());
  const filled = prompt.text.replace(BLANK, (written, name) => values.get(name.trim()) || written);

  function insert(event) {
    event.preventDefault();
    onFilled(filled);
  }

  return html`
    <${Dialog} title=${`/${prompt.name}`} onClose=${onClose}>
      <form class="personal" onSubmit=${insert}>
        ${prompt.blanks.map(
          (name) => html`<label key=${name}>
            <bdi>${name}</bdi>
            <textarea rows="1" dir="auto" onKeyDown=${onKeyDown}
              onInput=${({ target }) => setValues((now) => new Map(now).set(name, target.value))}></textarea>
          </label>`,
        )}
        <p class="filled muted" dir="auto" tabindex="0" role="group" aria-label=${gettext("Preview")}>${filled}</p>
        <footer>
          <button type="button" onClick=${onClose}>${gettext("Cancel")}</button>
          <button class="primary">${gettext("Insert")}</button>
        </footer>
      </form>
    <//>
  `;
}
