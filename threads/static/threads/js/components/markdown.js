import { GrowingMarkdown } from "../markdown/growing.js";
import { html, useLayoutEffect, useRef } from "../preact.js";

export function Markdown({ text, growing = false }) {
  const root = useRef();
  const markdown = useRef();
  useLayoutEffect(() => {
    markdown.current ??= new GrowingMarkdown(root.current);
    markdown.current.update(text, !growing);
  }, [text, growing]);
  return html`<div class="markdown" ref=${root}></div>`;
}
