import { html } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";

/** A link to another screen that doesn't reload the page. */
export function Link({ href, children, ...rest }) {
  const { router } = useTab();
  function follow(event) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.visit(href);
  }
  return html`<a href=${href} onClick=${follow} ...${rest}>${children}</a>`;
}
