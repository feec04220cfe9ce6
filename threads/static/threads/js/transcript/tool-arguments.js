import { html, useMemo } from "../base/preact.js";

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
  return html`
    <dl class="arguments" tabindex="0">
      ${pairs.map(([name, text]) => html`<dt dir="auto">${name}</dt><dd><pre dir="auto">${text}</pre></dd>`)}
    </dl>
  `;
}
