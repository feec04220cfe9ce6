/** A fork's tie to the thread that it came from, and an answer that was posted back there. */
import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { messageUrl, threadUrl } from "../base/urls.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Link } from "../ui/link.js";
import { Markdown } from "../ui/markdown.js";
import { onDemand } from "../ui/on-demand.js";
import { nameOf } from "../ui/thread-link.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage } from "../types.js" */

const PostBackDialog = onDemand(() => import("./post-back-dialog.js"), "PostBackDialog", { opens: true });

/** @param {{view: View}} props */
export function Origin({ view }) {
  const { origin, members, linked } = view.state;
  const [source, setSource] = useState(null);
  // Without an answer it stays a link with no title.
  useEffect(() => void request("GET", threadPath(view.id, "origin/")).then(setSource, () => {}), []);
  const url = origin.message ? messageUrl(origin.thread, origin.message) : threadUrl(origin.thread);
  const name = source?.thread ? nameOf(source.thread) : gettext("another chat");
  return html`
    <p class="forked-from column">
      <${Icon} name="fork" />
      ${source?.thread === null
        ? gettext("Forked from a chat that isn’t available to you")
        : html`<span>${members.length > 1 || linked ? gettext("Forked from") : gettext("Your private fork of")}</span>
            <${Link} class="clipped" href=${url}><bdi>${name}</bdi><//>`}
    </p>
  `;
}

/** @param {{view: View, message: ThreadMessage}} props */
export function PostBack({ view, message }) {
  const { router } = useTab();
  const [open, setOpen] = useState(false);
  return html`
    <${IconButton} icon="back" label=${gettext("Post back as a note")} onClick=${() => setOpen(true)} />
    ${open && html`<${PostBackDialog} view=${view} message=${message} router=${router} onClose=${() => setOpen(false)} />`}
  `;
}

/** @param {{message: ThreadMessage}} props */
export function PostedBack({ message: { aside, text } }) {
  const label = aside.edited ? gettext("Asked aside: an answer by %(model)s, edited") : gettext("Asked aside: an answer by %(model)s");
  return html`
    <div class="bubble posted-back">
      <p class="asked-aside"><${Icon} name="fork" />${fill(label, { model: aside.model || gettext("a model") })}</p>
      <${Markdown} text=${text} />
    </div>
  `;
}
