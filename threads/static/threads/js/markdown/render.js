/** Markdown to DOM. Raw HTML and unsafe links stay text; DOMPurify is the second line of defence. */
import { Marked } from "../../vendor/marked/marked.esm.js";
import cjkFriendly from "../../vendor/marked-cjk-friendly/index.js";
import { fill, gettext } from "../base/i18n.js";
import { addressSyntax } from "./bare-links.js";
import { citationSyntax, offerCitation } from "./citations.js";
import { frameCode } from "./code.js";
import { footnoteSyntax, leadToNote } from "./footnotes.js";
import { leadsIntoMaths, mathsSyntax, typesetWithin } from "./maths.js";
import { sanitize } from "./purify.js";
import { tableSyntax } from "./tables.js";

const ALLOWED = {
  ALLOWED_TAGS: "a blockquote br code del div em h1 h2 h3 h4 h5 h6 hr li ol p pre span strong sup table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["align", "class", "href", "start", "title"],
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};

const escapeHtml = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const isWebAddress = (href) => /^https?:\/\//i.test(href) && URL.canParse(href);
const asWritten = (href, raw) =>
  /^(?:sandbox:|attachment:|file:)?[^:]+\.\w+$/.test(href) ? `<span class="named-file" title="${escapeHtml(href)}">${escapeHtml(raw)}</span>` : escapeHtml(raw);

// In marked, an override that returns undefined matches nothing, and one that returns false defers to the default.
const marked = new Marked(cjkFriendly(), tableSyntax(escapeHtml), {
  breaks: true,
  extensions: [citationSyntax, ...mathsSyntax(escapeHtml), ...footnoteSyntax(escapeHtml), addressSyntax],
  tokenizer: {
    html: () => undefined,
    tag: () => undefined,
    lheading: (source) => (leadsIntoMaths(source) ? undefined : false),
    // One tilde means "about" or "to".
    del: (source) => (source.startsWith("~~") ? false : undefined),
  },
  renderer: {
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    link: ({ href, raw }) => (isWebAddress(href) || /^mailto:/i.test(href) ? false : asWritten(href, raw)),
    image: ({ href, raw, text }) =>
      isWebAddress(href) ? `<a class="image" href="${escapeHtml(href)}">${escapeHtml(text)}</a>` : asWritten(href, raw),
  },
});

export const lex = (source) => marked.lexer(source);

export function renderBlocks(tokens) {
  const fragment = sanitize(marked.parser(tokens), ALLOWED);
  for (const block of fragment.children) block.setAttribute("dir", "auto");
  fragment.querySelectorAll("a.image").forEach(offerImage);
  for (const link of fragment.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  fragment.querySelectorAll("pre").forEach(frameCode);
  fragment.querySelectorAll(".footnote-mark").forEach(leadToNote);
  fragment.querySelectorAll(".citation").forEach(offerCitation);
  // A wide table scrolls, which the keyboard must be able to do too.
  for (const table of fragment.querySelectorAll("table")) table.tabIndex = 0;
  typesetWithin(fragment);
  return fragment;
}

const RICH = "table, .named-file, .language-mermaid, .language-html, .language-svg";

/** For finished blocks. Offline, they stay as they are. */
export function enrichWithin(root) {
  const found = root.matches?.(RICH) ? [root] : [];
  found.push(...root.querySelectorAll(RICH));
  if (found.length > 0) import("../blocks/enrich.js").then(({ enrich }) => enrich(found)).catch(() => {});
}

/** An image's address can carry away what the model has read, so nothing is fetched before a click. */
function offerImage(link) {
  const { href: src, host, textContent: alt } = link;
  const label = fill(gettext("Load image from %(host)s"), { host });
  const button = Object.assign(document.createElement("button"), { type: "button", title: src });
  button.textContent = alt ? `${label}: ${alt}` : label;
  button.onclick = (event) => {
    event.preventDefault();
    button.replaceWith(Object.assign(new Image(), { referrerPolicy: "no-referrer", alt, src }));
  };
  link.replaceWith(button);
}
