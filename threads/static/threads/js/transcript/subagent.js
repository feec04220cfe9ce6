import { fill, gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useState, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { View } from "../live/view.js";
import { Markdown } from "../ui/markdown.js";
import { ThreadLink } from "../ui/thread-link.js";
import { useArguments } from "./tool-arguments.js";
import { StateIcon, StateLabel } from "./tool-call.js";

/** @import { CallState, ToolCallPart, ToolResultPart } from "../types.js" */

/**
 * A subagent's card: its stream while it runs, then its answer. Only an open, running card holds a feed.
 * @param {{call: ToolCallPart, result?: ToolResultPart, state: CallState}} props
 */
export function Subagent({ call, result, state }) {
  const [open, setOpen] = useState(true);
  const task = new Map(useArguments(call)).get("task") ?? gettext("Subagent");
  return html`
    <details class="subagent card" data-state=${state} open=${open} onToggle=${(event) => setOpen(event.target.open)}>
      <summary class="chevron">
        <${StateIcon} state=${state} />
        <strong class="clipped" dir="auto" title=${task}>${task}</strong>
        <${StateLabel} call=${call} result=${result} state=${state} />
      </summary>
      <div class="output" tabindex="0" role="group" aria-label=${gettext("Subagent’s output")}>
        ${open && state === "running" && html`<${Feed} key=${call.child} thread=${call.child} />`}
        ${state === "done" && html`<${Markdown} text=${result.content} />`}
        ${result?.is_error && html`<p class="result" dir="auto">${result.content}</p>`}
      </div>
      <footer><${ThreadLink} thread=${call.child}>${gettext("Open the subagent’s chat")}<//></footer>
    </details>
  `;
}

/** Has a view of its own, so the tab's feeds count it, and its leaving cuts no other view of the thread. */
function Feed({ thread }) {
  const { feeds } = useTab();
  const [view, setView] = useState(null);
  useLayoutEffect(() => {
    const own = new View(thread, feeds);
    setView(own);
    return () => own.drop();
  }, []);
  return view && html`<${Stream} view=${view} />`;
}

/** @param {{view: View}} props */
function Stream({ view }) {
  const { messages, notice, question } = useWatch(view).state;
  const { parts = [], status } = messages.findLast(({ role }) => role === "assistant") ?? {};
  const steps = parts.map((part, index) => {
    const growing = status === "streaming" && index === parts.length - 1;
    if (part.type === "text") return html`<${Markdown} key=${index} text=${part.text} growing=${growing} />`;
    return part.type === "tool_call" && html`<p key=${index} class="muted clipped"><code>${part.name}</code></p>`;
  });
  if (question?.approvers) {
    steps.push(html`<p key="approval">${fill(gettext("Waiting for approval from the group “%(approvers)s”."), question)}</p>`);
  }
  return html`<div>${steps.some(Boolean) ? steps : html`<p class="muted" dir="auto">${notice || gettext("Working…")}</p>`}</div>`;
}
