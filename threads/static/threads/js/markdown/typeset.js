/** TeX to MathML. */
import "../../vendor/katex/katex.min.js";
import { drawLines } from "./maths-lines.js";
import { sanitize } from "./purify.js";

const MATHML = {
  USE_PROFILES: { mathMl: true },
  ADD_TAGS: ["semantics", "annotation"],
  ADD_ATTR: ["columnalign", "columnspacing"],
  RETURN_DOM_FRAGMENT: true,
};

export function typeset(code) {
  const displayMode = code.classList.contains("display");
  let markup;
  try {
    markup = window.katex.renderToString(code.textContent, { output: "mathml", displayMode, strict: false, maxSize: 20 });
  } catch {
    return;
  }
  // Even parsing a style attribute breaks the page's policy. KaTeX escapes the quotes in text.
  const math = sanitize(markup.replace(/ style ?="[^"]*"/g, ""), MATHML).querySelector("math");
  if (!math) return;
  math.querySelectorAll("mi[mathvariant]").forEach(spellVariant);
  drawLines(math);
  code.replaceWith(math);
}

/** Each alphabet's "A", and its letters that Unicode keeps elsewhere. */
const ALPHABETS = {
  bold: [0x1d400, ""],
  "bold-italic": [0x1d468, ""],
  script: [0x1d49c, "ℬℰℱℋℐℒℳℛℯℊℴ"],
  fraktur: [0x1d504, "ℭℌℑℜℨ"],
  "double-struck": [0x1d538, "ℂℍℕℙℚℝℤ"],
};

/** Chromium ignores `mathvariant`, and would show ℝ as R. */
function spellVariant(identifier) {
  const [first, strays] = ALPHABETS[identifier.getAttribute("mathvariant")] ?? [];
  if (!first) return;
  identifier.textContent = identifier.textContent.replace(/[a-z]/gi, (letter) => {
    const index = parseInt(letter, 36) - 10 + (letter >= "a" ? 26 : 0);
    return [...strays].find((stray) => stray.normalize("NFKC") === letter) ?? String.fromCodePoint(first + index);
  });
}
