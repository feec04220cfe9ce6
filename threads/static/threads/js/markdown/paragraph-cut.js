/** Where a growing paragraph can be cut so that no later text changes how its start reads. */

/** This much of its end stays open, for a link or a formula that is half written. */
const OPEN_LENGTH = 200;
// After a letter the rest can't start another kind of block. Chinese and Japanese have no spaces to cut at.
const GAP = /(?<=[^\s\\])[ \n](?=\p{L})|(?<=。)(?=\p{L})/gu;
const OPENER = /`|(?:[*<]|~~)(?!\s)|\\begin|\\boxed|(?<![\p{L}\p{N}_])_(?!\s)|\[(?![^[\]]*\][^([])|\$\$/u;

/** Whether a token holds a mark that is text only until its partner comes. */
function mayOpen({ type, raw, tokens }) {
  if (type === "escape") return raw === "\\(" || raw === "\\[";
  return tokens ? tokens.some(mayOpen) : type === "text" && OPENER.test(raw);
}

/** The length of the finished start, with the space or line break after it; 0 if there is none. */
export function finishedLength({ raw, tokens }) {
  // A formula ends at the next dollar, so only the last one can still begin one.
  const dollar = raw.search(/\$(?:\\[\s\S]?|[^\\$`\n])*\$?$/);
  const limit = Math.min(raw.length - OPEN_LENGTH, dollar < 0 ? Infinity : dollar);
  let [start, length] = [0, 0];
  for (const token of tokens) {
    if (!raw.startsWith(token.raw, start)) break;
    const plain = token.type === "text" || token.type === "br";
    const opener = token.type === "text" ? token.raw.search(OPENER) : mayOpen(token) ? 0 : -1;
    const end = Math.min(start + (opener < 0 ? token.raw.length : opener), limit);
    // One character on each side lets a gap see its neighbours.
    const from = Math.max(start - 1, 0);
    for (const gap of plain ? raw.slice(from, end + 1).matchAll(GAP) : []) length = from + gap.index + gap[0].length;
    start += token.raw.length;
    if (end < start) break;
  }
  return length;
}
