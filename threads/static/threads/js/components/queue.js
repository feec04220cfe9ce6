import { gettext } from "../i18n.js";
import { html } from "../preact.js";
import { outbox } from "../tab.js";

/** The prompts that wait above the composer: queued on the server, not sent yet, or refused. */
export function Queue({ queued, unsent, shared, onEdit }) {
  if (queued.length + unsent.length === 0) return null;
  return html`
    <ul class="queue" aria-label=${gettext("Waiting messages")}>
      ${queued.map(
        ({ id, text, author }) => html`
          <li key=${id}>
            ${shared && html`<bdi class="muted">${author}</bdi>`}
            <span class="text clipped" dir="auto">${text}</span>
            <span class="muted">${gettext("Queued")}</span>
          </li>
        `,
      )}
      ${unsent.map((prompt) =>
        prompt.refusal
          ? html`<${Refused} key=${prompt.id} prompt=${prompt} onEdit=${onEdit} />`
          : html`<li key=${prompt.id}>
              <span class="text clipped" dir="auto">${prompt.text}</span>
              <span class="muted">${gettext("Waiting to send")}</span>
            </li>`,
      )}
    </ul>
  `;
}

function Refused({ prompt, onEdit }) {
  function edit() {
    onEdit(prompt.text);
    outbox.remove(prompt.id);
  }
  return html`
    <li class="refused">
      <span class="text clipped" dir="auto">${prompt.text.slice(0, 500)}</span>
      <button class="quiet" onClick=${() => outbox.send(prompt)}>${gettext("Try again")}</button>
      <button class="quiet" onClick=${edit}>${gettext("Edit")}</button>
      <p role="alert" dir="auto">${gettext("Not sent.")} ${prompt.refusal}</p>
    </li>
  `;
}
