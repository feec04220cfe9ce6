/** TeX between dollars or `\(…\)` and `\[…\]`, shown as MathML, which needs no styles or fonts. KaTeX is fetched on first use. */
import { dollarFormula } from "./dollar-maths.js";

const MAX_LENGTH = 5000;

// An unclosed block is taken too, or a line of "=" in a half-written formula would settle as a heading.
const BLOCK = /^ {0,3}(?:\$\$|\\\[) *\n((?:.+\n)*?)(?: *(?:\$\$|\\\]) *(?:\n|$)|(.*)$)/;
const BLOCK_OR_BLANK = /\n\n|\n {0,3}(?:\$\$|\\\[) *\n/;
// "\[1\]" is a pair of escaped brackets.
const DISPLAY = /^(?:\$\$([^$`]+)\$\$(?!\$)|\\\[(?=\s|[^\]]*?(?:[=^_]|\\[a-z]))([^`]+?)\\\])/;
// Models also write these two with no marks around them.
const ENVIRONMENT = /^(\\begin\{(?:align(?:ed)?|gather(?:ed)?|equation)\*?\}[^`]+?\\end\{(?:align(?:ed)?|gather(?:ed)?|equation)\*?\})(?!\s*\\end)/;
const INLINE = /^(?:\\\((.+?)\\\)|(\\boxed\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})+\}))/;

const token = (match, display) => match && { type: "maths", raw: match[0], tex: match.slice(1).join(""), display };

/** A line of "=" in a formula must not make a heading of the paragraph before it. */
export const leadsIntoMaths = (source) => /^(?:(?! {0,3}(?:=+|-+) *\n).+\n)+? {0,3}(?:\$\$|\\\[) *\n/.test(source);

/** Extensions for marked. They leave the TeX in a `code`, where it stays if it can't be typeset. */
export const mathsSyntax = (escapeHtml) => [
  {
    name: "mathsBlock",
    level: "block",
    start(source) {
      const match = BLOCK_OR_BLANK.exec(source);
      return match && match[0] !== "\n\n" ? match.index : undefined;
    },
    tokenizer(source) {
      const match = BLOCK.exec(source);
      return match && { ...token(match), type: "mathsBlock" };
    },
    renderer: ({ tex }) => `<p><code class="maths display">${escapeHtml(tex)}</code></p>`,
  },
  {
    name: "maths",
    level: "inline",
    start: (source) => source.search(/\$|\\[([]|\\begin|\\boxed/),
    tokenizer: (source, earlier) =>
      token(DISPLAY.exec(source) ?? ENVIRONMENT.exec(source), true) ??
      token(INLINE.exec(source) ?? dollarFormula(source, earlier.at(-1)?.raw ?? ""), false),
    renderer: ({ tex, display }) => `<code class="maths${display ? " display" : ""}">${escapeHtml(tex)}</code>`,
  },
];

let typesetter = null;

export async function typesetWithin(root) {
  const formulas = [...root.querySelectorAll("code.maths")].filter((code) => code.textContent.length <= MAX_LENGTH);
  // Once KaTeX is here nothing is awaited, so a formula in an unfinished block doesn't flicker.
  if (formulas.length > 0) typesetter ??= await import("./typeset.js").catch(() => null);
  if (typesetter) formulas.forEach(typesetter.typeset);
}
