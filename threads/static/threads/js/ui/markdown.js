import { html, useLayoutEffect, useRef } from "../base/preact.js";
import { ThrottledMarkdown } from "../markdown/throttled.js";

export function Markdown({ text, growing = false }) {
  const root = useRef(null);
  const markdown = useRef(null);
  useLayoutEffect(() => {
    markdown.current ??= new ThrottledMarkdown(root.current);
    markdown.current.show(text, growing);
  }, [text, growing]);
  useLayoutEffect(() => () => markdown.current.stop(), []);
  return html`<div class="markdown" ref=${root}></div>`;
}
