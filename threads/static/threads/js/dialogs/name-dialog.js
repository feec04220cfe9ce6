import { html, useState } from "../base/preact.js";
import { FormDialog } from "./form-dialog.js";

/** Asks for a name, and hands it to `onSave`. */
export function NameDialog({ label, initial = "", onSave, children, ...rest }) {
  const [name, setName] = useState(initial);
  return html`
    <${FormDialog} onSave=${() => onSave(name)} ...${rest}>
      ${children}
      <input class="wide" aria-label=${label} placeholder=${label} dir="auto" required value=${name}
        onFocus=${(event) => event.target.select()} onInput=${(event) => setName(event.target.value)} />
    <//>
  `;
}
