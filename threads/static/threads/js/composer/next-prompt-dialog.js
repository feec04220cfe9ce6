import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Dialog } from "../ui/dialog.js";

/** Picks the model for the next prompt alone, and perhaps a second one to answer beside it. */
export function NextPromptDialog({ draft, models, model, onClose }) {
  const { agentList } = useTab();
  const before = agentList.next.get(draft);
  const names = models.map(({ name }) => name);
  const [first, setFirst] = useState([before?.model, model].find((name) => names.includes(name)) ?? names[0]);
  const [chosen, setSecond] = useState(before?.compare_with);
  const others = names.filter((name) => name !== first);
  const second = others.includes(chosen) ? chosen : "";
  const options = (list) => list.map((name) => html`<option key=${name} value=${name}>${name}</option>`);

  function settle(choice) {
    agentList.setNext(draft, before?.agent ? { agent: before.agent, ...choice } : choice);
    onClose();
  }

  // The dialog stands within the composer's form, which Enter in these fields must not send.
  return html`
    <${Dialog} title=${gettext("For the next prompt")} onClose=${onClose}>
      <div class="next-prompt">
        <label>${gettext("Model")}
          <select form="" class="wide" value=${first} onChange=${(event) => setFirst(event.target.value)}>${options(names)}</select>
        </label>
        <label>${gettext("Side by side with")}
          <select form="" class="wide" value=${second} onChange=${(event) => setSecond(event.target.value)}>
            <option value="">${gettext("No other")}</option>
            ${options(others)}
          </select>
        </label>
        <p class="muted" role="status">
          ${second && gettext("They answer one after the other, and you keep the better. Both count towards your usage, and neither gets tools that change anything.")}
        </p>
      </div>
      <footer>
        ${before?.model && html`<button type="button" onClick=${() => settle(null)}>${gettext("Answer as usual")}</button>`}
        <button type="button" class="primary" onClick=${() => settle({ model: first, ...(second && { compare_with: second }) })}>${gettext("Use once")}</button>
      </footer>
    <//>
  `;
}
