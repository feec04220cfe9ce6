import { html, useLayoutEffect, useRef } from "../base/preact.js";
import { renderPrompt } from "../markdown/prompt.js";

export const PromptText = ({ text }) =>
  text.includes("`") ? html`<${WithCode} text=${text} />` : html`<p class="bubble" dir="auto">${text}</p>`;

function WithCode({ text }) {
  const bubble = useRef(null);
  useLayoutEffect(() => bubble.current.replaceChildren(renderPrompt(text)), [text]);
  return html`<div class="bubble" dir="auto" ref=${bubble}></div>`;
}
