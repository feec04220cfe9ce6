import { gettext } from "../i18n.js";
import { html } from "../preact.js";
import { threadUrl } from "../router.js";
import { Link } from "./link.js";

export const nameOf = (thread) => thread.title || thread.preview || gettext("New chat");

/** A link to a thread, or without one to a new chat. */
export const ThreadLink = ({ thread = null, ...rest }) => html`<${Link} href=${threadUrl(thread)} ...${rest} />`;
