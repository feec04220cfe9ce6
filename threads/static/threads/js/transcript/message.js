import { gettext } from "../base/i18n.js";
import { Component, html, useRef, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { CopyButton } from "../ui/copy-button.js";
import { IconButton } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { AnswerActions } from "./answer-actions.js";
import { answerText } from "./answer-text.js";
import { edits } from "./branching.js";
import { CUT_SHORT, isEmpty } from "./endings.js";
import { MessageMenu } from "./message-menu.js";
import { Parts } from "./parts.js";
import { PromptText } from "./prompt-text.js";
import { SentAt } from "./sent-at.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage, Thumb } from "../types.js" */

const Attachments = onDemand(() => import("./attachments.js"), "Attachments", { styles: ["attachments"] });
const Mentions = onDemand(() => import("./mentions.js"), "Mentions");
const PostBack = onDemand(() => import("./aside.js"), "PostBack");
const PostedBack = onDemand(() => import("./aside.js"), "PostedBack", { styles: ["catching-up"] });
const PromptEditor = onDemand(() => import("./prompt-editor.js"), "PromptEditor", { opens: true });
const Sources = onDemand(() => import("./sources.js"), "Sources", { styles: ["sources"] });
const Versions = onDemand(() => import("./versions.js"), "Versions");

/** A message renders again only when one of its own properties changes, however long the thread is. */
export class Message extends Component {
  shouldComponentUpdate(next) {
    return Object.keys(next).some((name) => next[name] !== this.props[name]);
  }

  render(props) {
    return html`<${props.message.role === "user" ? Prompt : Answer} ...${props} />`;
  }
}

/**
 * One that is still on its way to the server has no status, and nothing can be done with it yet.
 * @param {{view: View, message: ThreadMessage, shared: boolean, writes: boolean}} props
 */
function Prompt({ view, message, shared, writes }) {
  const { username } = useTab();
  const { id, text, mentions, attachments, status, note } = message;
  const author = shared || note ? message.author : null;
  const [editing, setEditing] = useState(edits.has(id));
  const footer = useRef(null);

  function close() {
    setEditing(false);
    requestAnimationFrame(() => footer.current?.querySelector(".edit")?.focus());
  }

  return html`
    <article class="message prompt" data-note=${Boolean(note)} data-foreign=${Boolean(author) && author !== username}>
      ${note
        ? html`<span class="author">${author && html`<bdi>${author}</bdi> · `}${gettext("Note")}</span>`
        : author && html`<bdi class="author">${author}</bdi>`}
      ${attachments?.length > 0 && html`<${Attachments} attachments=${attachments} />`}
      ${mentions?.length > 0 && html`<${Mentions} mentions=${mentions} />`}
      ${editing
        ? html`<${PromptEditor} view=${view} message=${message} onClose=${close} />`
        : message.aside
          ? html`<${PostedBack} message=${message} />`
          : html`<${PromptText} text=${text} />`}
      <footer ref=${footer}>
        ${status && !editing && html`<${CopyButton} text=${text} label=${note ? gettext("Copy note") : gettext("Copy prompt")} />`}
        ${status && !editing && writes && !note &&
        html`<${IconButton} icon="rename" class="quiet edit" label=${gettext("Edit prompt")} onClick=${() => setEditing(true)} />`}
        ${message.versions > 1 && html`<${Versions} view=${view} message=${message} />`}
        ${status && !editing && html`<${MessageMenu} view=${view} message=${message} shared=${shared} />`}
        <${SentAt} message=${message} />
      </footer>
    </article>
  `;
}

const ENDINGS = { cancelled: gettext("Stopped"), interrupted: gettext("Interrupted before it was finished") };

/** @param {{view: View, message: ThreadMessage, notice: string, asking: boolean, shared: boolean, writes: boolean, rating?: Thumb}} props */
function Answer({ view, message, notice, asking, shared, writes, rating }) {
  const { status, parts, text, error, ending, model, output } = message;
  const streaming = status === "streaming";
  const sources = parts.flatMap((part) => (part.type === "tool_result" && part.sources) || []);
  const files = parts.flatMap((part) => (part.type === "tool_result" && part.files) || []);
  const [opened, open] = useState(null);
  return html`
    <article class="message answer" data-status=${status} aria-busy=${streaming} aria-label=${gettext("Answer")}
      data-sources=${sources.map(({ n }) => n).join(" ") || null} data-files=${files.length > 0 ? JSON.stringify(files) : null} oncite=${({ detail }) => open(detail)}>
      <${Parts} output=${output} parts=${parts} streaming=${streaming} asking=${asking} />
      ${sources.length > 0 && (!streaming || opened !== null) && html`<${Sources} sources=${sources} opened=${opened} onOpen=${open} />`}
      ${status === "failed" &&
      html`<p class="problem" dir="auto"><strong>${gettext("The answer failed.")}</strong> ${error?.detail}</p>`}
      ${ending && html`<p class="remark">${CUT_SHORT[ending]}</p>`}
      <footer>
        ${message.versions > 1 && html`<${Versions} view=${view} message=${message} />`}
        ${streaming && !asking && html`<span class="pulse"></span><span dir="auto">${notice}</span>`}
        ${!streaming && text && html`<${CopyButton} text=${output == null ? answerText(parts) : JSON.stringify(output, null, 2)} />`}
        ${!streaming && html`<${AnswerActions} view=${view} message=${message} writes=${writes} rating=${rating} />`}
        ${!streaming && text && message.turn && view.state.origin && html`<${PostBack} view=${view} message=${message} />`}
        ${!streaming && html`<${MessageMenu} view=${view} message=${message} shared=${shared} />`}
        ${status in ENDINGS && html`<span class="ending">${ENDINGS[status]}</span>`}
        ${status === "complete" && !ending && isEmpty(message) && html`<span>${gettext("The model gave an empty answer.")}</span>`}
        ${!streaming && html`<${SentAt} message=${message} />`}
        ${!streaming && model && html`<span class="model clipped">${model}</span>`}
      </footer>
    </article>
  `;
}
