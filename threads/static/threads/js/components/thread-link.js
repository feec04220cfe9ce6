import { gettext } from "../i18n.js";
import { html } from "../preact.js";
import { threadUrl } from "../router.js";
import { router } from "../tab.js";

export const nameOf = (thread) => thread.title || thread.preview || gettext("New chat");

/** A link to a thread, or without one to a new chat, that doesn't reload the page. */
export function ThreadLink({ thread = null, children, ...rest }) {
  function follow(event) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    router.go(thread);
  }
  return html`<a href=${threadUrl(thread)} onClick=${follow} ...${rest}>${children}</a>`;
}
