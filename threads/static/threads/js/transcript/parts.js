import { gettext } from "../base/i18n.js";
import { html, useEffect } from "../base/preact.js";
import { Markdown, prepareForStream } from "../ui/markdown.js";
import { onDemand } from "../ui/on-demand.js";

/** @import { Part } from "../types.js" */

const Calls = onDemand(() => import("./calls.js"), "Calls", { styles: ["cards"] });

/**
 * An answer's parts in order.
 * @param {{parts: Part[], streaming: boolean, asking: boolean, output?: unknown}} props
 */
export function Parts({ parts, streaming, asking, output }) {
  useEffect(() => void (streaming && prepareForStream()), [streaming]);
  const results = new Map(parts.filter((part) => part.type === "tool_result").map((result) => [result.id, result]));
  const outputAt = output == null ? -1 : parts.map(({ type }) => type).lastIndexOf("text");

  return parts.map((part, index) => {
    const growing = streaming && index === parts.length - 1;
    if (part.type === "text") return html`<${Markdown} key=${index} text=${index === outputAt ? fenced(output) : part.text} growing=${growing} />`;
    if (part.type === "reasoning") return html`<${Reasoning} key=${index} text=${part.text} growing=${growing} />`;
    if (part.type === "notice") return html`<p key=${index} class="remark" role="note" dir="auto">${part.text}</p>`;
    if (!isCall(part) || isCall(parts[index - 1])) return null;
    return html`<${Calls} key=${index} calls=${callsFrom(parts, index)} results=${results} streaming=${streaming} asking=${asking} />`;
  });
}

const fenced = (output) => `~~~json\n${JSON.stringify(output, null, 2)}\n~~~`;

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
