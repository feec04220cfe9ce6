/** Tells a formula between two dollar signs from prices, units and shell variables. */

const PAIR = /^\$((?:\\.|[^\\$`\n])+)\$(?![\w{])/;
const TEX = /\\[a-z]|[\^_]/i;
const NO_START = /^(?:[)/,;:?}"'”’），。、]|\]\s|\.\D)/;
const NO_END = /(?<!\\|\\left|\\right)[(（/"“]$/;
const AMOUNT_AND_WORDS = /^[\d.,]+\S* \p{L}{2,} [\p{L}\d(]/u;
const NAMES = /\\[a-z]+|\{[^{}]*\}|\b(?:sin|cos|tan|log|exp|lim|max|min)\b/gi;

/** The match of the formula that `source` starts with, if it does. `before` is the text that leads up to it. */
export function dollarFormula(source, before) {
  const match = PAIR.exec(source);
  const tex = match?.[1].trim();
  if (!tex || NO_START.test(tex) || NO_END.test(tex)) return null;
  // "5$" and "US$" are money, and "10$^3$" is not.
  if (/[a-z\d]/i.test(before.slice(-1)) && !/^[\\^_]/.test(match[1])) return null;
  if (tex === match[1]) return TEX.test(tex) || !AMOUNT_AND_WORDS.test(tex) ? match : null;
  const besideAmount = /\d\s$/.test(before.slice(-2)) || /^ \d/.test(source.slice(match[0].length));
  return !/\p{L}{3}/u.test(tex.replace(NAMES, " ")) && (TEX.test(tex) || (!besideAmount && isAlgebra(tex))) ? match : null;
}

/** Spaces inside the dollars are usual around a currency sign, so there it takes a variable to make a formula. */
const isAlgebra = (tex) => /(?<![a-z])[a-z](?![a-z])/i.test(tex) && /^[a-z]$|[=+<>(|-].*\S/i.test(tex);
