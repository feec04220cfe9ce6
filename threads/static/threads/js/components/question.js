import { request, threadPath } from "../api.js";
import { gettext } from "../i18n.js";
import { html, useState } from "../preact.js";
import { Icon } from "./icon.js";
import { Problem } from "./problem.js";
import { ToolArguments } from "./tool-arguments.js";
import { useAction } from "./use-action.js";

const ALREADY_ANSWERED = 409;
const VERDICTS = { once: gettext("Allow once"), always: gettext("Always allow in this chat"), reject: gettext("Reject") };
const OUTSIDE_VERDICTS = { ...VERDICTS, always: gettext("Always allow, perhaps in other chats too") };

/** What the agent waits for: leave to run a tool, or an answer. The first editor to respond decides. */
export function Question({ view, question }) {
  const { run, working, problem } = useAction();
  const approval = question.kind === "approval";
  const verdicts = question.outside ? OUTSIDE_VERDICTS : VERDICTS;
  const { parts = [] } = view.state.messages.findLast(({ role }) => role === "assistant") ?? {};
  const call = parts.find(({ type, id }) => type === "tool_call" && id === question.call);
  const heading = approval ? gettext("Approval needed") : gettext("The agent has a question");

  // Whoever loses the race sees the card go, and the winner's name on the call.
  const answer = (text) =>
    run(() =>
      request("POST", threadPath(view.id, "answer/"), { question: question.id, text }).catch((error) => {
        if (error.status !== ALREADY_ANSWERED) throw error;
      }),
    );

  const choices = question.options.map(
    (option) => html`
      <button class=${approval && option === "once" ? "primary" : ""} dir="auto" disabled=${working} onClick=${() => answer(option)}>
        ${approval ? verdicts[option] : option}
      </button>
    `,
  );
  return html`
    <section class="question card" aria-label=${heading}>
      <h2><${Icon} name="waiting" />${heading}</h2>
      <p class="text" dir="auto">${question.text}</p>
      ${approval && call && html`<${ToolArguments} call=${call} />`}
      ${view.role === "viewer"
        ? html`<p class="muted">${gettext("Waiting for an editor to answer.")}</p>`
        : html`<div class="choices">${choices}</div>
            ${!approval && html`<${OwnWords} working=${working} onAnswer=${answer} />`}`}
      <${Problem} text=${problem} />
    </section>
  `;
}

function OwnWords({ working, onAnswer }) {
  const [text, setText] = useState("");
  function submit(event) {
    event.preventDefault();
    onAnswer(text);
  }
  return html`
    <form onSubmit=${submit}>
      <input dir="auto" aria-label=${gettext("Your answer")} placeholder=${gettext("Your answer")} value=${text}
        onInput=${(event) => setText(event.target.value)} />
      <button class="primary" disabled=${working || !text.trim()}>${gettext("Answer")}</button>
    </form>
  `;
}
