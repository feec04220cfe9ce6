/** @import { Part } from "../types.js" */

/**
 * What an answer says, with a blank line where it called a tool. A message's `text` has nothing there.
 * @param {Part[]} parts
 */
export function answerText(parts) {
  const passages = [""];
  for (const part of parts) {
    if (part.type === "text") passages[passages.length - 1] += part.text;
    if (part.type === "tool_call" || "misfit" in part) passages.push("");
  }
  return passages.filter((passage) => passage.trim()).join("\n\n");
}
