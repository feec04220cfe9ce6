import { config } from "../config.js";
import { gettext } from "../i18n.js";
import { Component, html } from "../preact.js";
import { CopyButton } from "./copy-button.js";
import { Markdown } from "./markdown.js";

/** A message renders again only when one of its own properties changes, however long the thread is. */
export class Message extends Component {
  shouldComponentUpdate(next) {
    return Object.keys(next).some((name) => next[name] !== this.props[name]);
  }

  render({ message, shared, notice }) {
    return message.role === "user"
      ? html`<${Prompt} text=${message.text} author=${shared ? message.author : null} />`
      : html`<${Answer} message=${message} notice=${notice} />`;
  }
}

const Prompt = ({ text, author }) => html`
  <article class="message prompt" data-foreign=${Boolean(author) && author !== config.username}>
    ${author && html`<bdi class="author">${author}</bdi>`}
    <p class="bubble" dir="auto">${text}</p>
  </article>
`;

const PARTS = {
  text: ({ part, growing }) => html`<${Markdown} text=${part.text} growing=${growing} />`,
  reasoning: ({ part, growing }) => html`
    <details class="reasoning">
      <summary>${growing ? gettext("Thinking…") : gettext("Reasoning")}</summary>
      <${Markdown} text=${part.text} growing=${growing} />
    </details>
  `,
};

const ENDINGS = { cancelled: gettext("Stopped"), interrupted: gettext("Interrupted before it was finished") };

function Answer({ message, notice }) {
  const { status, parts, text, error, model } = message;
  const streaming = status === "streaming";
  return html`
    <article class="message answer" data-status=${status} aria-busy=${streaming} aria-label=${gettext("Answer")}>
      ${parts.map((part, index) => {
        const Part = PARTS[part.type];
        return Part && html`<${Part} key=${index} part=${part} growing=${streaming && index === parts.length - 1} />`;
      })}
      ${status === "failed" &&
      html`<p class="problem" dir="auto"><strong>${gettext("The answer failed.")}</strong> ${error?.detail}</p>`}
      <footer>
        ${streaming && html`<span class="pulse"></span><span dir="auto">${notice}</span>`}
        ${!streaming && text && html`<${CopyButton} text=${text} />`}
        ${status in ENDINGS && html`<span class="ending">${ENDINGS[status]}</span>`}
        ${status === "complete" && parts.length === 0 && html`<span>${gettext("The model gave an empty answer.")}</span>`}
        ${!streaming && model && html`<span class="model clipped">${model}</span>`}
      </footer>
    </article>
  `;
}
