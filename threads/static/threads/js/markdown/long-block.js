/** A long block that is still growing is settled piece by piece, so a delta costs the same however long it is. */
import { finishedLength } from "./paragraph-cut.js";
import { lex } from "./render.js";

const LONG = 1000;
/** What ends a block may still change, so this many of its lines or items stay open. */
const OPEN_LINES = 3;
const OPEN_ITEMS = 2;

function cutLines({ raw }, headLines) {
  const lines = raw.trimEnd().split("\n");
  const last = lines.findLastIndex((line, index) => index < lines.length - OPEN_LINES && line.trim());
  const upTo = (end) => `${lines.slice(0, end).join("\n")}\n`;
  return last >= headLines ? { head: upTo(headLines), piece: upTo(last + 1) } : null;
}

/** One blank line makes every item a paragraph. The head of such a loose list is a spare item with that line. */
function cutList({ items }) {
  if (items.length <= OPEN_ITEMS + 1) return null;
  const piece = items.slice(0, -OPEN_ITEMS).map((item) => item.raw).join("");
  const next = items.at(-OPEN_ITEMS).raw;
  const [token] = lex(piece + next);
  if (token.items?.length !== items.length - 1) return null;
  token.items.pop();
  return { piece, token, head: token.loose ? `${next.match(/^ *\S+/)[0]} spare\n\n` : "" };
}

/** After a blank line, provided that both halves hold the same blocks as the whole: it may be inside a fence or a list. */
function cutQuotation(token) {
  const gap = [...token.raw.matchAll(/\n> *\n(?=> ?\S.*\n)/g)].at(-1);
  if (!gap) return null;
  const piece = token.raw.slice(0, gap.index + gap[0].length);
  const halves = [...lex(piece), ...lex(token.raw.slice(piece.length))];
  const blocks = (quotations) => quotations.flatMap(({ tokens = [] }) => tokens.map(({ raw }) => raw.trim())).filter(Boolean);
  return JSON.stringify(blocks(halves)) === JSON.stringify(blocks([token])) ? { piece } : null;
}

function cutParagraph(token) {
  const piece = token.raw.slice(0, finishedLength(token));
  if (!piece) return null;
  const text = piece.replace(/[ \n]$/, "");
  const [start, ...others] = lex(text);
  if (start?.type !== "paragraph" || others.length > 0) return null;
  start.tokens.push(piece.endsWith("\n") ? { type: "br" } : { type: "text", text: piece.slice(text.length) });
  return { piece, token: start };
}

const whole = (element) => element;
const childNodes = (element) => [...element.childNodes];

/** By token type: where to `cut`, the `holder` of the pieces in the block's element, and the `nodes` that a piece adds to it. */
const KINDS = {
  code: {
    cut: (token) => (token.codeBlockStyle === "indented" ? null : cutLines(token, 1)),
    holder: (figure) => figure.querySelector("code"),
    nodes: ({ textContent }) => [Object.assign(document.createElement("span"), { className: "lines", textContent })],
  },
  table: { cut: (token) => cutLines(token, 2), holder: whole, nodes: (table) => [...table.tBodies] },
  list: { cut: cutList, holder: whole, nodes: (list, head) => [...list.children].slice(head ? 1 : 0) },
  blockquote: { cut: cutQuotation, holder: whole, nodes: childNodes },
  paragraph: { cut: cutParagraph, holder: whole, nodes: childNodes },
};

/**
 * The finished start of a long block: its source as `piece`, and its `token`.
 * After `head`, the rest of the source reads as a block of the same kind.
 */
export function cutLong(token) {
  const cut = token.raw.length > LONG && KINDS[token.type]?.cut(token);
  return cut ? { ...cut, head: cut.head ?? "", token: cut.token ?? lex(cut.piece)[0] } : null;
}

export class LongBlock {
  #loose;

  constructor({ token, head }, element) {
    this.type = token.type;
    this.#loose = token.loose;
    this.head = head;
    this.element = element;
  }

  /** False when a finished continuation changes the settled start, as the first blank line in a list does. */
  agreesWith({ loose }) {
    return loose === this.#loose;
  }

  /** Moves the content of a block that continues this one into it, and returns the nodes. */
  absorb(continuation) {
    const { holder, nodes } = KINDS[this.type];
    const added = nodes(holder(continuation), this.head);
    holder(this.element).append(...added);
    continuation.remove();
    return added;
  }
}
