/** Footnotes. A note stays where it was written and keeps its label, so no finished block changes when one arrives. */
import { fill, gettext } from "../base/i18n.js";

const MARK = /^\[\^([^\]\s]+)\]/;
const NOTE = /^ {0,3}\[\^([^\]\s]+)\]:[ \t]*([^\n]*(?:\n+(?: {2}|\t)[ \t]*\S[^\n]*)*)/;
const NOTE_OR_BLANK = /\n\n|\n {0,3}\[\^[^\]\s]+\]:/;

const isNumber = (label) => /^\d+$/.test(label);

/** Extensions for marked. `[^a-z]` may be a pattern, so a label that is no number counts only if it has a note. */
export const footnoteSyntax = (escapeHtml) => [
  {
    name: "footnote",
    level: "block",
    start(source) {
      const match = NOTE_OR_BLANK.exec(source);
      return match && match[0] !== "\n\n" ? match.index : undefined;
    },
    tokenizer(source) {
      const [raw, label, text] = NOTE.exec(source) ?? [];
      if (!raw) return undefined;
      if (!isNumber(label)) this.lexer.tokens.links[`^${label}`] = { href: "" };
      return { type: "footnote", raw, label, tokens: this.lexer.blockTokens(text.replace(/^(?: {1,4}|\t)/gm, ""), []) };
    },
    renderer({ label, tokens }) {
      return `<div class="footnote"><sup>${escapeHtml(label)}</sup><div>${this.parser.parse(tokens)}</div></div>`;
    },
  },
  {
    name: "footnoteMark",
    level: "inline",
    tokenizer(source) {
      const [raw, label] = MARK.exec(source) ?? [];
      if (!raw || source[raw.length] === "(") return undefined;
      return isNumber(label) || this.lexer.tokens.links[`^${label}`] ? { type: "footnoteMark", raw, label } : undefined;
    },
    renderer: ({ label }) => `<sup class="footnote-mark">${escapeHtml(label)}</sup>`,
  },
];

/** Labels repeat from answer to answer, so a mark looks for its note in its own. */
export function leadToNote(mark) {
  const label = mark.textContent;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  button.ariaLabel = fill(gettext("Footnote %(label)s"), { label });
  button.onclick = () => {
    const notes = (mark.closest("article") ?? mark.closest(".markdown")).querySelectorAll(".footnote");
    const note = [...notes].find(({ firstChild }) => firstChild.textContent === label);
    if (note) Object.assign(note, { tabIndex: -1 }).focus();
  };
  mark.replaceChildren(button);
}
