import { html } from "../preact.js";
import { router } from "../tab.js";

/** A link to another screen that doesn't reload the page. */
export function Link({ href, children, ...rest }) {
  function follow(event) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.visit(href);
  }
  return html`<a href=${href} onClick=${follow} ...${rest}>${children}</a>`;
}
