/** What an answer says, with a blank line where it called a tool. A message's `text` has nothing there. */
export function answerText(parts) {
  const passages = [""];
  for (const { type, text } of parts) {
    if (type === "text") passages[passages.length - 1] += text;
    if (type === "tool_call") passages.push("");
  }
  return passages.filter((passage) => passage.trim()).join("\n\n");
}
