import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useRef } from "../base/preact.js";
import { IconButton } from "../ui/icon.js";
import { toastFailure } from "../ui/toast-failure.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage } from "../types.js" */

/** The step that this tab asked for last. The version that arrives takes the focus from the one that goes. */
let awaited = null;

/**
 * ‹ 2/3 ›. A step changes only what this tab shows.
 * @param {{view: View, message: ThreadMessage}} props
 */
export function Versions({ view, message }) {
  const { position, version, versions } = message;
  const group = useRef(null);
  useEffect(() => {
    if (awaited?.view !== view || awaited.position !== position || awaited.version !== version) return;
    const buttons = [...group.current.querySelectorAll("button:enabled")];
    buttons.at(awaited.forward ? -1 : 0)?.focus();
    awaited = null;
  }, []);
  if (!(versions > 1)) return null;

  const step = (to) =>
    toastFailure(() => {
      awaited = { view, position, version: to, forward: to > version };
      return view.step(message, to);
    });
  const button = (icon, label, to) =>
    html`<${IconButton} icon=${icon} label=${label} disabled=${to < 1 || to > versions} onClick=${() => step(to)} />`;
  return html`
    <span class="versions" role="group" ref=${group} aria-label=${fill(gettext("Version %(version)s of %(versions)s"), message)}>
      ${button("previous", gettext("Previous version"), version - 1)}
      <span dir="ltr">${version}/${versions}</span>
      ${button("next", gettext("Next version"), version + 1)}
    </span>
  `;
}
