/** Code blocks: a caption with a copy button, a fold for long ones, and highlighting, which is fetched on first use. */

import { fill, gettext } from "../base/i18n.js";
import { COPIED_FOR_MS, copy } from "../ui/clipboard.js";
import { sanitize } from "./purify.js";

const MAX_HIGHLIGHTED_LENGTH = 20_000;
const MAX_UNFOLDED_LINES = 30;

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const languageOf = (code) => code.className.match(/^language-(\S+)/)?.[1] ?? "";

export function frameCode(pre) {
  const code = pre.querySelector("code");
  const button = element("button", { type: "button", className: "quiet", textContent: gettext("Copy") });
  button.onclick = async () => {
    await copy(code.textContent.replace(/\n$/, ""));
    button.textContent = gettext("Copied");
    setTimeout(() => (button.textContent = gettext("Copy")), COPIED_FOR_MS);
  };
  const caption = element("figcaption");
  caption.append(element("span", { textContent: languageOf(code) }), button);
  const figure = element("figure", { className: "code", dir: "ltr" });
  pre.replaceWith(figure);
  Object.assign(pre, { dir: "ltr", tabIndex: 0 });
  figure.append(caption, pre);
}

/** For finished blocks. One that grew before the reader's eyes is left `open`, so that nothing moves under them. */
export function foldWithin(root, open = false) {
  for (const pre of root.querySelectorAll(".code > pre:last-child")) {
    const count = pre.textContent.trimEnd().split("\n").length;
    if (count <= MAX_UNFOLDED_LINES) continue;
    const button = element("button", { type: "button", className: "quiet fold", ariaExpanded: String(open) });
    const more = fill(gettext("Show all %(count)s lines"), { count });
    button.append(element("span", { textContent: more }), element("span", { textContent: gettext("Show less") }));
    button.onclick = () => {
      button.ariaExpanded = String(button.ariaExpanded === "false");
      if (button.ariaExpanded === "false") button.scrollIntoView({ block: "nearest" });
    };
    pre.after(button);
  }
}

export function unfoldAround(node) {
  node.parentElement.closest(".code")?.querySelector(".fold")?.setAttribute("aria-expanded", "true");
}

export async function highlightWithin(root) {
  const blocks = [...root.querySelectorAll("pre > code")].filter(
    (code) => languageOf(code) && code.textContent.length <= MAX_HIGHLIGHTED_LENGTH,
  );
  if (blocks.length === 0) return;
  // Offline, the code stays readable without its colours.
  const { default: hljs } = await import("../../vendor/highlight/highlight.min.js").catch(() => ({}));
  for (const code of blocks) {
    const language = languageOf(code);
    if (!hljs?.getLanguage(language)) continue;
    await nextTask();
    const { value } = hljs.highlight(code.textContent, { language });
    await nextTask();
    code.replaceChildren(sanitize(value, { ALLOWED_TAGS: ["span"], RETURN_DOM_FRAGMENT: true }));
  }
}
