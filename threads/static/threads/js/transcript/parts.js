import { gettext } from "../base/i18n.js";
import { html, useEffect } from "../base/preact.js";
import { Markdown, prepareForStream } from "../ui/markdown.js";
import { onDemand } from "../ui/on-demand.js";

/** @import { Part } from "../types.js" */

const Calls = onDemand(() => import("./calls.js"), "Calls", { styles: ["cards"] });

/**
 * An answer's parts in order.
 * @param {{parts: Part[], streaming: boolean, asking: boolean}} props
 */
export function Parts({ parts, streaming, asking }) {
  useEffect(() => void (streaming && prepareForStream()), [streaming]);
  const results = new Map(parts.filter((part) => part.type === "tool_result").map((result) => [result.id, result]));

  return parts.map((part, index) => {
    const growing = streaming && index === parts.length - 1;
    if (part.type === "text") return html`<${Markdown} key=${index} text=${part.text} growing=${growing} />`;
    if (part.type === "reasoning") return html`<${Reasoning} key=${index} text=${part.text} growing=${growing} />`;
    if (part.type === "notice") return html`<p key=${index} class="remark" role="note" dir="auto">${part.text}</p>`;
    if (!isCall(part) || isCall(parts[index - 1])) return null;
    return html`<${Calls} key=${index} calls=${callsFrom(parts, index)} results=${results} streaming=${streaming} asking=${asking} />`;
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
