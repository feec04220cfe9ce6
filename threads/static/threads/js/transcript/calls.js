import { html } from "../base/preact.js";
import { isRemembered, Remembered } from "../personal/remembered.js";
import { onDemand } from "../ui/on-demand.js";
import { Subagent } from "./subagent.js";
import { stateOf, ToolCall } from "./tool-call.js";

const ResultFiles = onDemand(() => import("./result-files.js"), "ResultFiles", { styles: ["blocks"] });

/** The cards of one step's calls. A result shows on its call's card, its files below, and subagents side by side. */
export function Calls({ calls, results, streaming, asking }) {
  function card(Card, call) {
    const result = results.get(call.id);
    const state = stateOf(result, streaming, asking);
    const Shown = isRemembered(call, result) ? Remembered : Card;
    return html`<${Shown} key=${call.id} call=${call} result=${result} state=${state} />`;
  }

  const files = calls.flatMap((call) => results.get(call.id)?.files ?? []);
  return html`
    <div class="calls">
      ${calls.filter((call) => !call.child).map((call) => card(ToolCall, call))}
      <div class="subagents" key="subagents">${calls.filter((call) => call.child).map((call) => card(Subagent, call))}</div>
      ${files.length > 0 && html`<${ResultFiles} key="files" files=${files} />`}
    </div>
  `;
}
