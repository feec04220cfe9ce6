import { projectUrl } from "../app/router.js";
import { draftMentions, projectList, router } from "../app/tab.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Markdown } from "../ui/markdown.js";
import { nameOf, ThreadLink } from "../ui/thread-link.js";

export const mentionOf = (thread) => ({ thread: thread.id, title: nameOf(thread) });

/**
 * Opens a new chat whose first prompt will bring in the thread's summary, in place of one that was left unsent.
 * It is in the thread's project, if this person may start chats there.
 */
export function startFromSummary(thread) {
  const role = projectList.get(thread.project)?.role;
  const project = role && role !== "viewer" ? thread.project : null;
  for (const mention of draftMentions.of(project)) if (mention.origin) draftMentions.remove(project, mention.thread);
  draftMentions.add(project, { ...mentionOf(thread), origin: true });
  if (project) router.visit(projectUrl(project));
  else router.go(null);
}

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

/** A sent prompt's mentions. Each opens the summary that the model was given. */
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
