import { request } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { messageUrl, threadUrl } from "../base/urls.js";
import { useDraft } from "../composer/composer.js";
import { answersTo, SignInLink } from "../composer/question.js";
import { ToolArguments } from "../transcript/tool-arguments.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Link } from "../ui/link.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

const ICONS = { mention: "mention", question: "waiting", approval: "waiting", shared: "people", failed: "failed", finished: "check", notice: "bell" };
const WHEN = new Intl.DateTimeFormat(config.language, { dateStyle: "medium", timeStyle: "short" });

/** One item, with whatever deals with it in place. */
export function Item({ item, onDone }) {
  const { run, working, problem } = useAction();
  const { kind, question, call } = item;
  const group = question?.approvers;
  const writes = (kind === "question" && !question?.url) || (kind === "mention" && item.role !== "viewer");

  async function send(method, rest, body) {
    const taken = await run(() => request(method, `inbox/${item.id}/${rest}`, body));
    if (taken) onDone();
    return taken;
  }

  const answer = (text) => send("POST", "answer/", { text });
  return html`
    <article class="card inbox-item" data-kind=${kind} aria-label=${item.headline}>
      <header>
        <${Icon} name=${ICONS[kind]} />
        <div>
          <h2 dir="auto"><${Headline} item=${item} /></h2>
          <p class="muted">
            <time datetime=${item.created_at}>${WHEN.format(new Date(item.created_at))}</time>
            ${group && ` · ${fill(gettext("Agent “%(agent)s”, for the group “%(group)s” to decide"), { agent: item.agent, group })}`}
          </p>
        </div>
        ${!group && html`<${IconButton} icon="close" label=${gettext("Dismiss")} disabled=${working} onClick=${() => send("DELETE", "")} />`}
      </header>
      ${item.text && html`<blockquote dir="auto" tabindex="0">${item.text}</blockquote>`}
      ${question && html`<p class="asked" dir="auto">${question.text}</p>`}
      ${call && html`<${ToolArguments} call=${call} />`}
      ${question?.options.length > 0 &&
      html`<div class="choices">
        <${SignInLink} question=${question} />
        ${answersTo(question).map(
          ({ id, name, kind }) => html`<button class=${kind === "allow_once" ? "primary" : ""} dir="auto" disabled=${working} onClick=${() => answer(id)}>${name}</button>`,
        )}
      </div>`}
      ${writes && html`<${Reply} item=${item} working=${working} onSend=${answer} />`}
      <${Problem} text=${problem} />
    </article>
  `;
}

/** An approver who is no member has no thread to go to. */
function Headline({ item: { headline, url, role, thread, message, kind } }) {
  if (url) return html`<a href=${url}>${headline}</a>`;
  if (!role) return headline;
  return html`<${Link} href=${kind === "mention" ? messageUrl(thread, message) : threadUrl(thread)}>${headline}<//>`;
}

/** It edits the thread's own draft, so the words are still there if the item goes first. */
function Reply({ item, working, onSend }) {
  const [text, setText] = useDraft(item.thread);
  const label = item.kind === "mention" ? gettext("Reply with a note") : gettext("Your answer");

  async function submit(event) {
    event.preventDefault();
    if (text.trim() && !working && (await onSend(text))) setText("");
  }

  const onKeyDown = (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event);
  return html`
    <form onSubmit=${submit}>
      <textarea rows="1" dir="auto" aria-label=${label} placeholder=${label} value=${text} readonly=${working}
        onInput=${(event) => setText(event.target.value)} onKeyDown=${onKeyDown}></textarea>
      <button disabled=${working || !text.trim()}>${gettext("Send")}</button>
    </form>
  `;
}
