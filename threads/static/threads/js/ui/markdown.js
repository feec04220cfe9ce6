import { html, useLayoutEffect, useRef, useState } from "../base/preact.js";
import { foldWithin, highlightWithin } from "../markdown/code.js";
import { enrichWithin, lex, renderBlocks } from "../markdown/render.js";

/** A finished text up to this length is drawn at once. */
const SHORT = 3000;

/** The module that draws streamed and long text in steps: undefined until it is fetched, and null if it can't be. */
let stepwise;

export async function prepareForStream() {
  stepwise ??= await import("../markdown/throttled.js").catch(() => null);
}

function drawWhole(root, text) {
  root.replaceChildren(renderBlocks(lex(text)));
  foldWithin(root);
  highlightWithin(root);
  enrichWithin(root);
}

export function Markdown({ text, growing = false }) {
  const root = useRef(null);
  const markdown = useRef(null);
  const [waited, setWaited] = useState(false);
  useLayoutEffect(() => {
    const inSteps = growing || text.length > SHORT;
    const waits = inSteps && stepwise === undefined;
    if (!markdown.current) root.current.toggleAttribute("data-filling", waits);
    if (waits) return void prepareForStream().then(() => setWaited(true));
    if (inSteps && stepwise) markdown.current ??= new stepwise.ThrottledMarkdown(root.current);
    if (markdown.current) markdown.current.show(text, growing);
    else drawWhole(root.current, text);
  }, [text, growing, waited]);
  useLayoutEffect(() => () => markdown.current?.stop(), []);
  return html`<div class="markdown" ref=${root}></div>`;
}
