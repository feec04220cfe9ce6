import { request, threadPath } from "../api.js";
import { fill, gettext } from "../i18n.js";
import { html, useEffect, useRef } from "../preact.js";
import { IconButton } from "./icon.js";
import { toastFailure } from "./toast-failure.js";

/** The step that this tab asked for last. The version that arrives takes the focus from the one that goes. */
let awaited = null;

/** ‹ 2/3 ›. A step changes the branch for everyone, so a viewer gets only the count. */
export function Versions({ view, message, writes }) {
  const { id, position, version, versions } = message;
  const group = useRef();
  useEffect(() => {
    if (awaited?.view !== view || awaited.position !== position || awaited.version !== version) return;
    const buttons = [...group.current.querySelectorAll("button:enabled")];
    buttons.at(awaited.forward ? -1 : 0)?.focus();
    awaited = null;
  }, []);
  if (!(versions > 1)) return null;

  const step = (to) =>
    toastFailure(async () => {
      awaited = { view, position, version: to, forward: to > version };
      const shown = await request("POST", threadPath(view.id, "branch/"), { message: id, version: to });
      await view.reached(shown.seq);
      // The snapshot holds the end of the branch, which may be far below the version.
      if (shown.position < view.state.earlier) await view.reveal({ ...shown, snippet: [] });
    });
  const button = (icon, label, to) =>
    writes && html`<${IconButton} icon=${icon} label=${label} disabled=${to < 1 || to > versions} onClick=${() => step(to)} />`;
  return html`
    <span class="versions" role="group" ref=${group} aria-label=${fill(gettext("Version %(version)s of %(versions)s"), message)}>
      ${button("previous", gettext("Previous version"), version - 1)}
      <span dir="ltr">${version}/${versions}</span>
      ${button("next", gettext("Next version"), version + 1)}
    </span>
  `;
}
