import { router } from "../app/tab.js";
import { html } from "../base/preact.js";

/** A link to another screen that doesn't reload the page. */
export function Link({ href, children, ...rest }) {
  function follow(event) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.visit(href);
  }
  return html`<a href=${href} onClick=${follow} ...${rest}>${children}</a>`;
}
