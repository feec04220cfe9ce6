/** Tables as models write them: with bare bars in formulas and code, and `<br>` for a new line. */
import { Tokenizer } from "../../vendor/marked/marked.esm.js";
import { dollarFormula } from "./dollar-maths.js";

const TABLE = /^[^\n]+\n(?=[^\n]*\|)([ |:]*-[ |:-]*)(?:\n[^\n]+)*/;
const BAR = /(?<!\\)\|/g;
const SPAN = /^(?:(`+).+?\1|\$\$.+?\$\$|\\\(.+?\\\))/;

const cellsOf = (row) => row.trim().replace(/^\||(?<!\\)\|$/g, "").split(BAR);

function escapeBarsInSpans(row) {
  let [escaped, done] = ["", 0];
  for (const { index } of row.matchAll(/[`$\\]/g)) {
    const span = index >= done && (SPAN.exec(row.slice(index)) ?? dollarFormula(row.slice(index), row.slice(0, index)));
    if (!span) continue;
    escaped += row.slice(done, index) + span[0].replace(BAR, "\\|");
    done = index + span[0].length;
  }
  return escaped + row.slice(done);
}

/** Only a row with too many cells is touched. What is still too much joins its last cell, since marked would drop it. */
function fit(row, columns, isHead) {
  if (cellsOf(row).length <= columns) return row;
  const escaped = escapeBarsInSpans(row);
  const cells = cellsOf(escaped);
  if (isHead || cells.length <= columns || !row.trimStart().startsWith("|")) return escaped;
  return `|${[...cells.slice(0, columns - 1), cells.slice(columns - 1).join("\\|").replace(/(?:\\\|| )+$/, "")].join("|")}|`;
}

/** @this {object} The tokenizer. */
function table(source) {
  const [block, delimiters] = TABLE.exec(source) ?? [];
  if (!block) return false;
  const [rows, columns] = [block.split("\n"), cellsOf(delimiters).length];
  const fitted = rows.map((row, number) => fit(row, columns, number === 0));
  if (fitted.join("\n") === block) return false;
  const token = Tokenizer.prototype.table.call(this, fitted.join("\n") + source.slice(block.length));
  // The lexer moves on by the length of `raw`, so that has to be what was written.
  const written = (line, number) => (line === fitted[number] ? rows[number] : line);
  return token && { ...token, raw: token.raw.split("\n").map(written).join("\n") };
}

function breakLines(tokens = []) {
  for (const token of tokens) {
    if (token.type === "breakTag") token.type = "br";
    breakLines(token.tokens);
  }
}

/** For marked. Outside a cell, `<br>` stays text like any other tag. */
export const tableSyntax = (escapeHtml) => ({
  extensions: [
    {
      name: "breakTag",
      level: "inline",
      tokenizer(source) {
        const [raw] = /^<br *\/?>/i.exec(source) ?? [];
        return raw && { type: "breakTag", raw };
      },
      renderer: ({ raw }) => escapeHtml(raw),
    },
  ],
  tokenizer: { table },
  renderer: {
    tablecell({ tokens }) {
      breakLines(tokens);
      return false;
    },
  },
});
