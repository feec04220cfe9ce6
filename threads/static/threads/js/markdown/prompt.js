/** A prompt is shown as it was typed, except that its code shows as code. */
import { foldWithin, frameCode, highlightWithin } from "./code.js";

const CODE = /^ {0,3}(?<fence>`{3,}) *(?<language>[\w+#.-]*) *\r?\n(?<block>[\s\S]*?)(?:^ {0,3}\k<fence>`* *$\r?\n?|(?![\s\S]))|(?<!`)(?<ticks>`+)(?<span>[^`\n]+)\k<ticks>(?!`)/gm;

export function renderPrompt(text) {
  const fragment = new DocumentFragment();
  let done = 0;
  for (const { 0: raw, index, groups } of text.matchAll(CODE)) {
    const code = Object.assign(document.createElement("code"), { textContent: groups.block ?? groups.span });
    if (groups.language) code.className = `language-${groups.language}`;
    fragment.append(text.slice(done, index));
    (groups.fence ? fragment.appendChild(document.createElement("pre")) : fragment).append(code);
    done = index + raw.length;
  }
  fragment.append(text.slice(done));
  fragment.querySelectorAll("pre").forEach(frameCode);
  foldWithin(fragment);
  highlightWithin(fragment);
  return fragment;
}
