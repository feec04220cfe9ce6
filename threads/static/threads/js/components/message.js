import { config } from "../config.js";
import { gettext } from "../i18n.js";
import { Component, html } from "../preact.js";
import { CopyButton } from "./copy-button.js";
import { Mentions } from "./mentions.js";
import { Parts } from "./parts.js";

/** A message renders again only when one of its own properties changes, however long the thread is. */
export class Message extends Component {
  shouldComponentUpdate(next) {
    return Object.keys(next).some((name) => next[name] !== this.props[name]);
  }

  render({ message, shared, notice, asking }) {
    return message.role === "user"
      ? html`<${Prompt} text=${message.text} mentions=${message.mentions} author=${shared ? message.author : null} />`
      : html`<${Answer} message=${message} notice=${notice} asking=${asking} />`;
  }
}

const Prompt = ({ text, mentions, author }) => html`
  <article class="message prompt" data-foreign=${Boolean(author) && author !== config.username}>
    ${author && html`<bdi class="author">${author}</bdi>`}
    ${mentions?.length > 0 && html`<${Mentions} mentions=${mentions} />`}
    <p class="bubble" dir="auto">${text}</p>
  </article>
`;

const ENDINGS = { cancelled: gettext("Stopped"), interrupted: gettext("Interrupted before it was finished") };

function Answer({ message, notice, asking }) {
  const { status, parts, text, error, model } = message;
  const streaming = status === "streaming";
  return html`
    <article class="message answer" data-status=${status} aria-busy=${streaming} aria-label=${gettext("Answer")}>
      <${Parts} parts=${parts} streaming=${streaming} asking=${asking} />
      ${status === "failed" &&
      html`<p class="problem" dir="auto"><strong>${gettext("The answer failed.")}</strong> ${error?.detail}</p>`}
      <footer>
        ${streaming && !asking && html`<span class="pulse"></span><span dir="auto">${notice}</span>`}
        ${!streaming && text && html`<${CopyButton} text=${text} />`}
        ${status in ENDINGS && html`<span class="ending">${ENDINGS[status]}</span>`}
        ${status === "complete" && parts.length === 0 && html`<span>${gettext("The model gave an empty answer.")}</span>`}
        ${!streaming && model && html`<span class="model clipped">${model}</span>`}
      </footer>
    </article>
  `;
}
