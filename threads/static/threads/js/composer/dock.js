import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { noteTyping, Typing } from "../transcript/presence.js";
import { onDemand } from "../ui/on-demand.js";
import { Problem } from "../ui/problem.js";
import { ThreadLink } from "../ui/thread-link.js";
import { useAction } from "../ui/use-action.js";
import { AgentPicker } from "./agent-picker.js";
import { Composer, useDraft } from "./composer.js";
import { ContextGauge } from "./context-gauge.js";
import { ModelNote } from "./model-note.js";
import { Queue } from "./prompt-queue.js";
import { useNote } from "./use-note.js";

/** @import { View } from "../live/view.js" */
/** @import { PendingPrompt } from "../types.js" */

const Outsiders = onDemand(() => import("./outsiders.js"), "Outsiders");
const Plan = onDemand(() => import("./plan.js"), "Plan", { styles: ["cards", "dock"] });
const Sleep = onDemand(() => import("./sleep.js"), "Sleep", { styles: ["cards", "dock"] });
const Question = onDemand(() => import("./question.js"), "Question", { styles: ["cards", "dock"] });

/**
 * All that stays under the transcript: the plan, the agent's question, waiting prompts and the composer.
 * @param {{view: View, unsent: PendingPrompt[]}} props
 */
export function Dock({ view, unsent }) {
  const { agentList, draftFiles, draftMentions, embedded, outbox, presence, socket } = useTab();
  const [draft, setDraft] = useDraft(view.id);
  const { messages, plan, question, wakes_at: wakesAt, agent, model, context, parent } = view.state;
  const turn = messages.findLast((message) => message.status === "streaming")?.turn;
  const stopping = useAction(turn);
  const picking = useAction(messages.at(-1)?.id);
  const answering = useAction();
  const note = useNote(view, draft);
  // The offer to add somebody outlasts the sending.
  const [sent, setSent] = useState("");
  const naming = socket.status === "open" && view.role !== "viewer" && /(^|\W)@\S/.test(draft || sent);

  /** The words stay in the box until they are taken: someone else may have answered first. */
  async function answer(text) {
    if (await answering.run(() => request("POST", threadPath(view.id, "answer/"), { question: question.id, text }))) type("");
  }

  function send(text, ifBusy) {
    if (ifBusy === "answer" && !note.on) return answer(text);
    const kind = note.on ? { note: true } : { ifBusy, choice: agentList.takeNext(view.id) };
    outbox.send({ thread: view.id, text, ...kind, mentions: draftMentions.take(view.id), attachments: draftFiles.take(view.id) });
    type("");
    setSent(text);
  }

  function type(text) {
    setDraft(text);
    setSent("");
    if (!text) note.reset();
    answering.forget();
    noteTyping(presence, view, text);
  }

  function takeBack({ text, mentions, attachments, choice, note: wasNote }) {
    if (choice) agentList.setNext(view.id, choice);
    note.set(wasNote, text);
    draftFiles.putBack(view.id, attachments);
    setDraft(draft ? `${text}\n\n${draft}` : text);
    for (const mention of mentions) draftMentions.add(view.id, mention);
  }

  // Naming the turn keeps a late Stop from hitting the next one. REST gets through without a socket, too.
  const stop = () => stopping.run(() => request("POST", threadPath(view.id, "cancel/"), { turn }));
  const pick = (fields) => picking.run(() => request("PATCH", threadPath(view.id), fields));

  return html`
    <div class="dock column">
      ${plan.length > 0 && html`<${Plan} thread=${view.id} entries=${plan} aside=${embedded || isCramped(question)} />`}
      ${question && html`<${Question} key=${question.id} view=${view} question=${question} />`}
      ${wakesAt && html`<${Sleep} view=${view} until=${wakesAt} onStop=${stop} />`}
      <${Problem} text=${stopping.problem} />
      <${Problem} text=${answering.problem} />
      <${Problem} text=${picking.problem} />
      <${Queue} view=${view} unsent=${unsent} onTakeBack=${takeBack} />
      ${naming && html`<${Outsiders} view=${view} text=${draft || sent} onFound=${note.setOutsiders} />`}
      <${Typing} view=${view} />
      ${view.role === "viewer"
        ? html`<${ReadOnly} parent=${parent} />`
        : html`<${Composer} draft=${view.id} text=${draft} onInput=${type} onSend=${send} onStop=${view.busy && !wakesAt ? stop : null}
            asked=${question?.kind === "question" && !question.url} note=${note} locked=${answering.working} people=${view.state.members.map(({ username }) => username)}>
            ${agent && html`<${AgentPicker} draft=${view.id} name=${agent} model=${model} onPick=${pick} />`}
            <${ContextGauge} context=${context} />
          <//>`}
      <${ModelNote} agent=${agent} model=${model} />
    </div>
  `;
}

const isCramped = (question) => matchMedia(`(width < 48rem) or (height < ${question ? 60 : 45}rem)`).matches;

const ReadOnly = ({ parent }) => html`
  <p class="read-only">
    ${parent
      ? html`${gettext("This is a subagent’s chat, which can only be read.")}${" "}
          <${ThreadLink} thread=${parent}>${gettext("Back to the main chat")}<//>`
      : gettext("You can read this chat, but not write in it.")}
  </p>
`;
