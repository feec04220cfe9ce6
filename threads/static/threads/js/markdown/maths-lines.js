/** Chromium draws no boxes, strokes or rules in MathML, and aligns no columns. These become classes, for the style sheet. */

export function drawLines(math) {
  math.querySelectorAll("menclose").forEach(enclose);
  math.querySelectorAll("mtable").forEach(arrange);
}

const listed = (element, attribute) => (element.getAttribute(attribute) ?? "").trim().split(/ +/);

/** It is replaced, so that a browser that knows `menclose` doesn't draw it twice. */
function enclose(enclosure) {
  const row = document.createElementNS(enclosure.namespaceURI, "mrow");
  row.classList.add("enclosed", ...listed(enclosure, "notation").filter(Boolean).map((notation) => `with-${notation}`));
  row.append(...enclosure.childNodes);
  enclosure.replaceWith(row);
}

function arrange(table) {
  const [sides, columnLines, rowLines] = ["columnalign", "columnlines", "rowlines"].map((name) => listed(table, name));
  const ruled = (lines, gap) => gap >= 0 && ["solid", "dashed"].includes(lines[gap] ?? lines.at(-1));
  table.classList.toggle("joined", parseFloat(table.getAttribute("columnspacing")) === 0);
  for (const [number, row] of [...table.children].entries()) {
    // A numbered equation has cells of its own around the columns.
    for (const [column, cell] of [...row.children].filter(({ classList }) => classList.length === 0).entries()) {
      cell.classList.add(`to-${sides[column] || sides.at(-1) || "center"}`);
      cell.classList.toggle("with-left", ruled(columnLines, column - 1));
      cell.classList.toggle("with-top", ruled(rowLines, number - 1));
    }
  }
  table.removeAttribute("columnlines");
  table.removeAttribute("rowlines");
}
