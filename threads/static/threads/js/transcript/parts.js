import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Markdown } from "../ui/markdown.js";
import { Subagent } from "./subagent.js";
import { stateOf, ToolCall } from "./tool-call.js";

/** @import { Part } from "../types.js" */

/**
 * An answer's parts in order. A result shows on its call's card, and the subagents of one step side by side.
 * @param {{parts: Part[], streaming: boolean, asking: boolean}} props
 */
export function Parts({ parts, streaming, asking }) {
  const results = new Map(parts.filter((part) => part.type === "tool_result").map((result) => [result.id, result]));

  function card(Card, call) {
    const result = results.get(call.id);
    return html`<${Card} key=${call.id} call=${call} result=${result} state=${stateOf(result, streaming, asking)} />`;
  }

  return parts.map((part, index) => {
    const growing = streaming && index === parts.length - 1;
    if (part.type === "text") return html`<${Markdown} key=${index} text=${part.text} growing=${growing} />`;
    if (part.type === "reasoning") return html`<${Reasoning} key=${index} text=${part.text} growing=${growing} />`;
    if (part.type === "notice") return html`<p key=${index} class="remark" role="note" dir="auto">${part.text}</p>`;
    if (!isCall(part) || isCall(parts[index - 1])) return null;
    const calls = callsFrom(parts, index);
    return html`
      <div class="calls" key=${index}>
        ${calls.filter((call) => !call.child).map((call) => card(ToolCall, call))}
        <div class="subagents" key="subagents">${calls.filter((call) => call.child).map((call) => card(Subagent, call))}</div>
      </div>
    `;
  });
}

const isCall = (part) => part?.type === "tool_call";

function callsFrom(parts, start) {
  let end = start;
  while (isCall(parts[end])) end += 1;
  return parts.slice(start, end);
}

const Reasoning = ({ text, growing }) => html`
  <details class="reasoning">
    <summary class="chevron">${growing ? gettext("Thinking…") : gettext("Reasoning")}</summary>
    <${Markdown} text=${text} growing=${growing} />
  </details>
`;
