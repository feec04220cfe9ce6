import { foldWithin, highlightWithin } from "./code.js";
import { cutLong, LongBlock } from "./long-block.js";
import { enrichWithin, lex, renderBlocks } from "./render.js";
import { divideParagraph, divideTable } from "./split-blocks.js";

/** Shows Markdown that grows at its end. A finished block is never lexed or rendered again. */
export class GrowingMarkdown {
  #root;
  /** The source of the finished blocks. */
  #settled = "";
  /** The nodes of the blocks that may still change. */
  #open = [];
  /** The block whose start is settled and whose end is open, if there is one. */
  #long = null;
  #definesLinks = false;
  #grew = false;

  constructor(root) {
    this.#root = root;
  }

  /** A text that is merely drawn in steps has not `streamed`, so its long code is folded. */
  update(text, finished, streamed = !finished) {
    this.#grew ||= streamed;
    const source = text.replace(/\r\n?/g, "\n");
    // A link's definition may stand far from its use, so such a text is read once more as a whole.
    if (!source.startsWith(this.#settled) || (finished && this.#definesLinks)) this.#clear();
    let tokens = lex(this.#unsettled(source));
    if (Object.keys(tokens.links).length > 0) {
      this.#definesLinks = true;
      if (finished && this.#settled) {
        this.#clear();
        tokens = lex(source);
      }
    }

    let count = finished ? tokens.length : countFinished(tokens);
    const rest = tokens.slice(count).map((token) => token.raw).join("");
    // marked alters the source of some half-written blocks, such as "- "; the next update settles them.
    if (!source.endsWith(rest)) count = 0;

    // A line of "=" makes a heading of a whole paragraph, also of its settled start.
    if (this.#long && (tokens[0].type !== this.#long.type || (count > 0 && !this.#long.agreesWith(tokens[0])))) {
      return this.#startOver(text, finished);
    }

    for (const node of this.#open) node.remove();
    this.#open = [];
    if (count > 0) {
      const continued = this.#long?.element;
      const blocks = renderBlocks(tokens.slice(0, count));
      this.#long?.absorb(blocks.firstElementChild);
      this.#long = null;
      for (const root of continued ? [continued, blocks] : [blocks]) {
        foldWithin(root, this.#grew);
        highlightWithin(root);
        enrichWithin(root);
      }
      for (const block of [continued, ...blocks.children]) {
        if (block?.tagName === "P") divideParagraph(block);
        if (block?.tagName === "TABLE") divideTable(block);
      }
      this.#root.append(blocks);
      this.#settled = source.slice(0, source.length - rest.length);
    }
    if (count < tokens.length) {
      const cut = cutLong(tokens[count]);
      const shortened = cut && this.#unsettled(source).startsWith(cut.piece);
      if (shortened && this.#long?.agreesWith(cut.token) === false) return this.#startOver(text, finished);
      if (shortened) this.#settle(cut);
      this.#open = this.#append(shortened ? lex(this.#unsettled(source)) : tokens.slice(count));
      if (this.#long?.type === "table") divideTable(this.#long.element);
    }
  }

  #unsettled(source) {
    return (this.#long?.head ?? "") + source.slice(this.#settled.length);
  }

  #settle(cut) {
    this.#settled += cut.piece.slice(this.#long?.head.length);
    const [element] = this.#append([cut.token]);
    this.#long ??= new LongBlock(cut, element);
    if (this.#long.type === "paragraph") divideParagraph(this.#long.element);
  }

  #append(tokens) {
    const blocks = renderBlocks(tokens);
    const nodes = [...(this.#long?.absorb(blocks.firstElementChild) ?? []), ...blocks.childNodes];
    this.#root.append(blocks);
    return nodes;
  }

  #startOver(text, finished) {
    this.#clear();
    this.update(text, finished, this.#grew);
  }

  #clear() {
    this.#root.replaceChildren();
    this.#settled = "";
    this.#long = null;
  }
}

const LONG_LINE = 200;

/** Until its first line is whole or long, the last block may yet join the one before it: "2" becomes "2. item". */
function countFinished(tokens) {
  const blockBefore = (end) => tokens.findLastIndex((token, index) => index < end && token.type !== "space");
  const last = blockBefore(tokens.length);
  const { type, raw = "" } = tokens[last] ?? {};
  const standsAlone = last < tokens.length - 1 || raw.includes("\n") || (type === "paragraph" && raw.length > LONG_LINE);
  return Math.max(standsAlone ? last : blockBefore(last), 0);
}
