import { PacedMarkdown } from "../markdown/paced.js";
import { html, useLayoutEffect, useRef } from "../preact.js";

export function Markdown({ text, growing = false }) {
  const root = useRef();
  const markdown = useRef();
  useLayoutEffect(() => {
    markdown.current ??= new PacedMarkdown(root.current);
    markdown.current.show(text, growing);
  }, [text, growing]);
  useLayoutEffect(() => () => markdown.current.stop(), []);
  return html`<div class="markdown" ref=${root}></div>`;
}
