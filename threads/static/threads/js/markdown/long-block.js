/** A code fence, list or table that is still growing is settled piece by piece, so a delta costs the same however long it is. */

const LONG = 1500;
/** What ends a block may still change, so this many of its lines or items stay open. */
const OPEN_LINES = 3;
const OPEN_ITEMS = 2;

function cutLines({ raw }, headLines) {
  const lines = raw.trimEnd().split("\n");
  const last = lines.findLastIndex((line, index) => index < lines.length - OPEN_LINES && line.trim());
  const upTo = (end) => `${lines.slice(0, end).join("\n")}\n`;
  return last >= headLines ? { head: upTo(headLines), piece: upTo(last + 1) } : null;
}

/** By token type: where to `cut`, the `holder` of the pieces in the block's element, and the `nodes` that a piece adds to it. */
const KINDS = {
  code: {
    cut: (token) => (token.codeBlockStyle === "indented" ? null : cutLines(token, 1)),
    holder: (figure) => figure.querySelector("code"),
    nodes: ({ textContent }) => [Object.assign(document.createElement("span"), { className: "lines", textContent })],
  },
  table: {
    cut: (token) => cutLines(token, 2),
    holder: (table) => table,
    nodes: (table) => [...table.tBodies],
  },
  list: {
    cut: ({ items }) => ({ head: "", piece: items.slice(0, -OPEN_ITEMS).map((item) => item.raw).join("") }),
    holder: (list) => list,
    nodes: (list) => [...list.children],
  },
};

/** The finished start of a long block, as `{piece, head}`. After `head`, the rest of it reads as a block of the same kind. */
export function cutLong(token) {
  const cut = token.raw.length > LONG && KINDS[token.type]?.cut(token);
  return cut?.piece ? cut : null;
}

export class LongBlock {
  #kind;

  constructor(type, head, element) {
    this.#kind = KINDS[type];
    this.head = head;
    this.element = element;
  }

  /** Moves the content of a block that continues this one into it, and returns the nodes. */
  absorb(continuation) {
    const { holder, nodes } = this.#kind;
    const added = nodes(holder(continuation));
    holder(this.element).append(...added);
    continuation.remove();
    return added;
  }
}
