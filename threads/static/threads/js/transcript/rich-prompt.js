import { html, useLayoutEffect, useRef } from "../base/preact.js";
import { renderPrompt } from "../markdown/prompt.js";

const PIECE_LENGTH = 4000;

/** A prompt that has code or is long. A long one is laid out a piece in each frame. */
export function RichPrompt({ text }) {
  const bubble = useRef(null);
  useLayoutEffect(() => {
    const content = renderPrompt(text);
    const pieces = text.length > 2 * PIECE_LENGTH ? divide(content) : [];
    bubble.current.replaceChildren(content);
    let frame;
    function reveal() {
      pieces.shift()?.removeAttribute("hidden");
      bubble.current.toggleAttribute("data-filling", pieces.length > 0);
      if (pieces.length > 0) frame = requestAnimationFrame(reveal);
    }
    reveal();
    return () => cancelAnimationFrame(frame);
  }, [text]);
  return html`<div class="bubble" dir="auto" ref=${bubble}></div>`;
}

/** Wraps what `parent` holds in hidden pieces, also within long code, and returns them in order. */
function divide(parent) {
  const pieces = [];
  let [piece, length] = [null, Infinity];
  for (const node of [...parent.childNodes].flatMap(cutText)) {
    if (length >= PIECE_LENGTH / 2) {
      [piece, length] = [Object.assign(document.createElement("span"), { className: "piece", hidden: true }), 0];
      pieces.push(parent.appendChild(piece));
    }
    piece.append(node);
    length += node.textContent.length;
    const code = node.querySelector?.("pre > code");
    if (code?.textContent.length > PIECE_LENGTH) pieces.push(...divide(code));
  }
  return pieces;
}

/** At a line's end where there is one, or else after a space, and never inside a character. */
function cutText(node) {
  const nodes = [node];
  while (nodes.at(-1).length > PIECE_LENGTH) {
    const start = nodes.at(-1).substringData(0, PIECE_LENGTH);
    const gap = ["\n", " "].map((mark) => start.lastIndexOf(mark) + 1).find((end) => end > PIECE_LENGTH / 2);
    const end = gap ?? new Intl.Segmenter().segment(start).containing(PIECE_LENGTH - 1).index;
    nodes.push(nodes.at(-1).splitText(end || PIECE_LENGTH));
  }
  return nodes;
}
