import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { threadUrl } from "../base/urls.js";
import { Link } from "./link.js";

export const nameOf = (thread) => thread.title || thread.preview || gettext("New chat");

/** A link to a thread, or without one to a new chat. */
export const ThreadLink = ({ thread = null, ...rest }) => html`<${Link} href=${threadUrl(thread)} ...${rest} />`;

export const mentionOf = (thread) => ({ thread: thread.id, title: nameOf(thread) });
