import { request, threadPath } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { ToolArguments } from "../transcript/tool-arguments.js";
import { Icon } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** @import { View } from "../live/view.js" */
/** @import { OpenQuestion } from "../types.js" */

const ALREADY_ANSWERED = 409;
const KINDS = ["allow_once", "allow_always", "reject_once", "reject_always"];
const VERDICTS = { once: gettext("Allow once"), always: gettext("Always allow in this chat"), reject: gettext("Reject") };

/** An ACP agent's answers have its own names. Its request can be rejected even if it offers no such answer. */
export function answersTo({ kind, options, choices = [] }) {
  if (kind !== "approval") return options.map((option) => ({ id: option, name: option }));
  const verdict = (id) => ({ id, name: VERDICTS[id], kind: id === "once" ? "allow_once" : id });
  if (!choices.length) return options.map(verdict);
  // An agent may put its farthest-reaching answer first, where a habitual click would land.
  const ordered = KINDS.flatMap((kind) => choices.filter((choice) => choice.kind === kind));
  return ordered.at(-1).kind.startsWith("reject") ? ordered : [...ordered, verdict("reject")];
}

/** It opens another tab, so that the chat is still there when the turn goes on. */
export const SignInLink = ({ question: { url } }) => url && html`<a class="button primary" href=${url} target="_blank">${gettext("Sign in")}</a>`;

/** @param {OpenQuestion} question */
function waitingFor({ approvers: group, person }) {
  if (person !== undefined) return fill(gettext("Waiting for %(person)s to sign in."), { person });
  return group === undefined
    ? gettext("Waiting for an editor to answer.")
    : fill(gettext("Waiting for approval from the group “%(group)s”. Its members see this call and its prompt in their inbox."), { group });
}

const sendAnswer = (view, question, text) => request("POST", threadPath(view.id, "answer/"), { question: question.id, text });

/**
 * What the agent waits for: leave to run a tool, or an answer. The first editor to respond decides.
 * @param {{view: View, question: OpenQuestion}} props
 */
export function Question({ view, question }) {
  const { run, working, problem } = useAction();
  const approval = question.kind === "approval";
  const lasting = question.choices?.some(({ kind }) => kind.endsWith("always"));
  const { parts = [] } = view.state.messages.findLast(({ role }) => role === "assistant") ?? {};
  const call = parts.find((part) => part.type === "tool_call" && part.id === question.call);
  const heading = approval ? gettext("Approval needed") : question.url ? gettext("Sign-in needed") : gettext("The agent has a question");
  const forOthers = question.approvers !== undefined || (question.url && question.person !== config.username);

  // Whoever loses the race sees the card go, and the winner's name on the call.
  const answer = (text) =>
    run(() =>
      sendAnswer(view, question, text).catch((error) => {
        if (error.status !== ALREADY_ANSWERED) throw error;
      }),
    );

  const choices = answersTo(question).map(
    ({ id, name, kind }, index) => html`
      <button class=${index === 0 && kind === "allow_once" ? "primary" : ""} dir="auto" disabled=${working} onClick=${() => answer(id)}>
        ${name}
      </button>
    `,
  );
  return html`
    <section class="question card" aria-label=${heading}>
      <h2><${Icon} name="waiting" />${heading}</h2>
      <p class="text" dir="auto">${question.text}</p>
      ${approval && call && html`<${ToolArguments} call=${call} />`}
      ${forOthers || view.role === "viewer"
        ? html`<p class="muted">${waitingFor(question)}</p>`
        : html`<div class="choices"><${SignInLink} question=${question} />${choices}</div>
            ${lasting && html`<p class="muted">${gettext("A lasting choice may apply in other chats too.")}</p>`}
            ${!approval && !question.url && html`<p class="muted">${gettext("Answer in your own words in the box below.")}</p>`}`}
      <${Problem} text=${problem} />
    </section>
  `;
}
