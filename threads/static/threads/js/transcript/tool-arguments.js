import { html, useLayoutEffect, useMemo, useRef } from "../base/preact.js";
import { frameCode, highlightWithin } from "../markdown/code.js";

/** @import { ToolCallPart } from "../types.js" */

// A person approves what they see, so a number keeps its digits, however many.
const keepDigits = (_, value, context) => (typeof value === "number" && context ? JSON.rawJSON(context.source) : value);

/**
 * A call's arguments as `[name, text]` pairs, or null where the model wrote no JSON object.
 * @returns {[string, string][] | null}
 */
function read(text) {
  try {
    if (!text.trimStart().startsWith("{")) return null;
    const show = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
    return Object.entries(JSON.parse(text, keepDigits)).map(([name, value]) => [name, show(value)]);
  } catch {
    return null;
  }
}

export const useArguments = (call) => useMemo(() => read(call.arguments), [call.arguments]);

/** @param {{call: ToolCallPart}} props */
export function ToolArguments({ call }) {
  const pairs = useArguments(call) ?? (call.arguments ? [["", call.arguments]] : []);
  if (pairs.length === 0) return null;
  if (call.name === "run_python" && pairs.length === 1 && pairs[0][0] === "code") return html`<${Program} text=${pairs[0][1]} />`;
  return html`
    <dl class="arguments" tabindex="0">
      ${pairs.map(([name, text]) => html`<dt dir="auto">${name}</dt><dd><pre dir="auto">${text}</pre></dd>`)}
    </dl>
  `;
}

function Program({ text }) {
  const root = useRef(null);
  useLayoutEffect(() => {
    const pre = document.createElement("pre");
    pre.append(Object.assign(document.createElement("code"), { className: "language-python", textContent: text }));
    root.current.replaceChildren(pre);
    frameCode(pre);
    highlightWithin(root.current);
  }, [text]);
  return html`<div class="program" ref=${root}></div>`;
}
