/**
 * A browser lays out a table or a paragraph as a whole whenever it grows. A huge one is divided into parts that it
 * lays out alone, by rules that give the same result however the text arrived.
 */

const HUGE_ROWS = 100;
const MEASURED_ROWS = 50;
const [MIN_COLUMN, MAX_COLUMN] = [6, 18];

/** The row groups of a huge table don't see each other, so each is told the widths that the first rows call for. */
export function divideTable(table) {
  if (!table.classList.toggle("huge", table.rows.length > HUGE_ROWS)) return;
  const measured = Array.from({ length: MEASURED_ROWS }, (_, index) => table.rows[index].cells);
  const unset = [...table.children].map((group) => group.rows[0]).filter((row) => row && !row.cells[0].style.length);
  for (const column of Array.from(measured[0]).keys()) {
    const longest = Math.max(MIN_COLUMN, ...measured.map((cells) => cells[column].textContent.length));
    for (const { cells } of unset) cells[column].style.setProperty("--width", `${Math.min(longest, MAX_COLUMN)}ch`);
  }
}

/** A part ends with the first sentence or line after this many characters, or failing that with a word. */
const PART_LENGTH = 8000;
const MAX_PART_LENGTH = 10_000;
/** An element counts the same whatever it holds, since a formula's text changes when it is typeset. */
const ELEMENT_LENGTH = 10;

/** Every node in the paragraph must be final. */
export function divideParagraph(paragraph) {
  let part = [];
  let length = 0;
  for (let node = paragraph.firstChild; node; node = node.nextSibling) {
    if (node.className === "lines") continue;
    part.push(node);
    const isText = node.nodeType === Node.TEXT_NODE;
    const end = isText ? endOfPart(node.data, length) : 0;
    length += isText ? node.length : ELEMENT_LENGTH;
    if (!end && !(node.nodeName === "BR" && length > PART_LENGTH)) continue;
    if (end) node.splitText(end);
    const lines = Object.assign(document.createElement("span"), { className: "lines" });
    node.after(lines);
    lines.append(...part);
    [node, part, length] = [lines, [], 0];
  }
}

function endOfPart(text, before) {
  const after = (gap, length) => {
    gap.lastIndex = Math.max(length - before, 0);
    return gap.test(text) ? gap.lastIndex : Infinity;
  };
  const end = Math.min(after(/[.!?] |。/g, PART_LENGTH), after(/ /g, MAX_PART_LENGTH));
  return end === Infinity ? 0 : end;
}
