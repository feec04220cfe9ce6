/** `[2]` or `[1, 3]` in an answer. A number is a link only if its article lists it in `data-sources`. */
import { fill, gettext } from "../base/i18n.js";

const MARK = /^\[(\d{1,4}(?:, ?\d{1,4})*)\](?!\()/;
const ELEMENT = "threads-citation";

export const citationSyntax = {
  name: "citation",
  level: "inline",
  tokenizer(source) {
    const [raw, numbers] = MARK.exec(source) ?? [];
    return raw && !this.lexer.state.inLink && !this.lexer.tokens.links[numbers] ? { type: "citation", raw } : undefined;
  },
  renderer: ({ raw }) => `<sup class="citation">${raw}</sup>`,
};

/** Which answer it is in shows only once it is on the page. A click sends the event `cite`, with the number. */
class Citation extends HTMLElement {
  connectedCallback() {
    const known = this.closest("article")?.dataset.sources?.split(" ") ?? [];
    const numbers = this.textContent.match(/\d+/g);
    if (this.firstElementChild || !numbers.some((n) => known.includes(n))) return;
    this.replaceChildren(...numbers.map((n) => (known.includes(n) ? link(n) : `[${n}]`)));
  }
}
if (!customElements.get(ELEMENT)) customElements.define(ELEMENT, Citation);

function link(n) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "cite", textContent: n });
  button.ariaLabel = fill(gettext("Source %(n)s"), { n });
  button.onclick = () => button.dispatchEvent(new CustomEvent("cite", { bubbles: true, detail: Number(n) }));
  return button;
}

export const offerCitation = (mark) => mark.replaceWith(Object.assign(document.createElement(ELEMENT), { textContent: mark.textContent }));
