import { html } from "../base/preact.js";
import { Subagent } from "./subagent.js";
import { stateOf, ToolCall } from "./tool-call.js";

/** The cards of one step's calls. A result shows on its call's card, and subagents side by side. */
export function Calls({ calls, results, streaming, asking }) {
  function card(Card, call) {
    const result = results.get(call.id);
    return html`<${Card} key=${call.id} call=${call} result=${result} state=${stateOf(result, streaming, asking)} />`;
  }

  return html`
    <div class="calls">
      ${calls.filter((call) => !call.child).map((call) => card(ToolCall, call))}
      <div class="subagents" key="subagents">${calls.filter((call) => call.child).map((call) => card(Subagent, call))}</div>
    </div>
  `;
}
