import { fill, gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Markdown } from "../ui/markdown.js";
import { nameOf, ThreadLink } from "../ui/thread-link.js";

/** @import { Mention } from "../types.js" */

const Chips = ({ mentions, chip }) =>
  mentions.length > 0 &&
  html`<ul class="mentions" aria-label=${gettext("Mentioned chats")}>
    ${mentions.map((mention) => html`<li key=${mention.thread}>${chip(mention)}</li>`)}
  </ul>`;

const Name = ({ mention }) => html`<${Icon} name="mention" /><bdi class="clipped">${nameOf(mention)}</bdi>`;

export function RemovableMentions({ mentions, onRemove }) {
  const chip = (mention) => html`
    <span class="chip">
      <${Name} mention=${mention} />
      <${IconButton} icon="close" label=${fill(gettext("Remove %(title)s"), mention)} onClick=${() => onRemove(mention.thread)} />
    </span>
  `;
  return html`<${Chips} mentions=${mentions} chip=${chip} />`;
}

/**
 * A sent prompt's mentions. Each opens the summary that the model was given.
 * @param {{mentions: Mention[]}} props
 */
export function Mentions({ mentions }) {
  const [thread, setThread] = useState(null);
  const shown = mentions.find((mention) => mention.thread === thread);
  const chip = (mention) => html`<button class="chip" onClick=${() => setThread(mention.thread)}><${Name} mention=${mention} /></button>`;
  return html`
    <${Chips} mentions=${mentions} chip=${chip} />
    ${shown &&
    html`<${Dialog} title=${nameOf(shown)} onClose=${() => setThread(null)}>
      ${shown.summary
        ? html`<${Markdown} text=${shown.summary} />`
        : html`<p class="muted">${gettext("No summary of this chat has been brought in.")}</p>`}
      <footer><${ThreadLink} class="button" thread=${thread}>${gettext("Open the chat")}<//></footer>
    <//>`}
  `;
}
