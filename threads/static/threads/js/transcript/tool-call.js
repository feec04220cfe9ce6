import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { ToolArguments, useArguments } from "./tool-arguments.js";

/** @import { CallState, ToolCallPart, ToolResultPart } from "../types.js" */

const GIST_LENGTH = 200;
/** How the server closes the calls that a turn leaves open. The model reads it as an error, but no tool has failed. */
const LEFT_OPEN = /^The turn (?:was stopped before this call ran|ended during this call)\./;
const STATES = {
  running: { label: gettext("Running") },
  waiting: { icon: "waiting", label: gettext("Waiting") },
  done: { icon: "check", label: gettext("Done") },
  failed: { icon: "failed", label: gettext("Failed") },
  rejected: { icon: "close", label: gettext("Rejected") },
  unfinished: { icon: "close", label: gettext("Not finished") },
};

/**
 * Where a call stands. While the agent is `asking` a person, no call runs.
 * @param {ToolResultPart | undefined} result
 * @returns {CallState}
 */
export function stateOf(result, streaming, asking) {
  if (result?.is_error && LEFT_OPEN.test(result.content)) return "unfinished";
  if (result?.is_error) return result.answered_by ? "rejected" : "failed";
  if (result) return "done";
  if (!streaming) return "unfinished";
  return asking ? "waiting" : "running";
}

function decision(call, result) {
  const username = result?.answered_by;
  if (username) return fill(result.is_error ? gettext("Rejected by %(username)s") : gettext("Answered by %(username)s"), { username });
  return call.approved_by && fill(gettext("Approved by %(username)s"), { username: call.approved_by });
}

/** @param {ToolResultPart} result */
function shownResult({ content, sources = [] }) {
  const passages = sources.map(({ n, title, text }) => `[${n}] ${title}\n${text}`);
  return [content, ...passages].filter(Boolean).join("\n\n") || gettext("The tool returned nothing.");
}

export const StateIcon = ({ state }) =>
  state === "running" ? html`<span class="spinner"></span>` : html`<${Icon} name=${STATES[state].icon} />`;

/**
 * Says who decided, and the state, which only a screen reader needs where the rest already tells it.
 * @param {{call: ToolCallPart, result?: ToolResultPart, state: CallState}} props
 */
export function StateLabel({ call, result, state }) {
  const decided = decision(call, result);
  const obvious = ["done", "running", "rejected"].includes(state);
  return html`
    ${decided && html`<bdi class="decision clipped">${decided}</bdi>`}
    <span class=${obvious ? "visually-hidden" : "state"}>${STATES[state].label}</span>
  `;
}

/**
 * A call and its result. Both come from outside, so both are shown as plain text.
 * @param {{call: ToolCallPart, result?: ToolResultPart, state: CallState}} props
 */
export function ToolCall({ call, result, state }) {
  const gist = useArguments(call)?.find(([, text]) => !/^[[{]/.test(text))?.[1];
  return html`
    <details class="tool card" data-state=${state}>
      <summary class="chevron">
        <${StateIcon} state=${state} />
        <code class="clipped">${call.name}</code>
        <span class="gist clipped" dir="auto">${gist?.slice(0, GIST_LENGTH)}</span>
        <${StateLabel} call=${call} result=${result} state=${state} />
      </summary>
      <${ToolArguments} call=${call} />
      ${result &&
      html`<pre class="result" dir="auto" tabindex="0" role="group" aria-label=${gettext("Result")}>${shownResult(result)}</pre>`}
    </details>
  `;
}
