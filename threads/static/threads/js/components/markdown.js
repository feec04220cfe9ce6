import { GrowingMarkdown } from "../markdown/growing.js";
import { html, useLayoutEffect, useRef } from "../preact.js";

/** A backlog of streamed text, as after a reload, is spread over frames of this many characters. */
const PER_FRAME = 1500;

export function Markdown({ text, growing = false }) {
  const root = useRef();
  const markdown = useRef();
  const shown = useRef(growing ? 0 : Infinity);
  useLayoutEffect(() => {
    markdown.current ??= new GrowingMarkdown(root.current);
    let frame;
    function advance() {
      shown.current = Math.min(shown.current + PER_FRAME, text.length);
      const behind = shown.current < text.length;
      markdown.current.update(text.slice(0, shown.current), !growing && !behind);
      frame = behind ? requestAnimationFrame(advance) : undefined;
    }
    advance();
    return () => cancelAnimationFrame(frame);
  }, [text, growing]);
  return html`<div class="markdown" ref=${root}></div>`;
}
