/** Copies a table, or saves it, for a spreadsheet. */
import { gettext } from "../base/i18n.js";
import { COPIED_FOR_MS, copy } from "../ui/clipboard.js";
import { element, quietButton } from "./elements.js";

const FORMULA = /^\s*[=+\-@＝＋－＠]/;
/** Such as -1,234.5, +3 %, -$20, -1e-5 or a lone dash. None can name a function or a cell. */
const NUMBER = /^[+-](?:\p{Sc}?[\d.,][\d.,\u00a0\u202f ]*(?:e[+-]?\d+)? ?[%\p{Sc}]?)?$/iu;
/** Without this mark Excel reads the file in the system's old encoding. */
const UTF8_MARK = "\ufeff";

function textOf(node) {
  if (node.nodeName === "BR") return "\n";
  if (node.nodeName === "math") return node.querySelector("annotation")?.textContent ?? node.textContent;
  if (node.className === "cite") return `[${node.textContent}]`;
  return node.nodeValue ?? [...node.childNodes].map(textOf).join("");
}

const inert = (text) => (FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text);
const quoted = (text) => (/["\t\r\n,;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const cellsOf = (table) => [...table.rows].map((row) => [...row.cells].map((cell) => inert(textOf(cell).trim())));

/** Where the list separator is a semicolon, Excel starts a cell at each one, whatever the quotes around it. */
const csvField = (text) => quoted(text.replace(/(?<=[;\n])(?=[ "]*[=+\-@][^\d\s])|(?<=[;\n])(?=[ "]*=)/g, "'"));
const tsvField = (text) => (/^"|[\t\r\n]/.test(text) ? quoted(text) : text);

function save(table) {
  const lines = cellsOf(table).map((cells) => `${cells.map(csvField).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob([UTF8_MARK, ...lines], { type: "text/csv" }));
  element("a", { href, download: "table.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function offerTable(table) {
  const copyButton = quietButton(gettext("Copy table"), async () => {
    await copy(cellsOf(table).map((cells) => cells.map(tsvField).join("\t")).join("\n"));
    copyButton.textContent = gettext("Copied");
    setTimeout(() => (copyButton.textContent = gettext("Copy table")), COPIED_FOR_MS);
  });
  const tools = element("div", { className: "table-tools" });
  tools.append(copyButton, quietButton(gettext("Save as CSV"), () => save(table)));
  table.after(tools);
}
