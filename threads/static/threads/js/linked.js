/** The page behind a read-only link: the server sends each message as text, which is rendered as in the chat. */
import { GrowingMarkdown } from "./markdown/growing.js";
import { renderPrompt } from "./markdown/prompt.js";

for (const bubble of document.querySelectorAll(".bubble")) bubble.replaceChildren(renderPrompt(bubble.textContent));
for (const source of document.querySelectorAll(".source")) {
  new GrowingMarkdown(source.parentElement).update(source.textContent, true);
  source.remove();
}
document.addEventListener("cite", (/** @type {any} */ { target, detail }) => {
  const source = target.closest("article").querySelector(`[data-source="${detail}"]`);
  source.closest("details").open = true;
  source.focus();
});
