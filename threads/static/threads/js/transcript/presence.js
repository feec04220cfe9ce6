import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Avatar } from "../ui/icon.js";

/** @import { View } from "../live/view.js" */

const SHOWN = 3;
const LIST = new Intl.ListFormat(config.language);
/** Isolated, so that a right-to-left name doesn't reorder the sentence around it. */
const listed = (names) => LIST.format(names.map((name) => `\u2068${name}\u2069`));
const isShared = (view) => view.state.members.length > 1;

export const noteTyping = (presence, view, text) => isShared(view) && presence.typed(view.id, text);

/**
 * The others who are looking at the thread. While this is shown in a visible tab, they see this person too.
 * @param {{view: View}} props
 */
export function Present({ view }) {
  const { presence, socket } = useTab();
  const names = useWatch(presence).others(view.id, "here");
  const attending = view.phase === "live" && isShared(view);
  useLayoutEffect(() => {
    if (!attending) return;
    const report = () => presence.report(view.id, document.hidden ? "away" : "here");
    report();
    document.addEventListener("visibilitychange", report);
    const stopListening = socket.on("connected", report);
    return () => {
      document.removeEventListener("visibilitychange", report);
      stopListening();
      if (view.phase !== "gone") presence.report(view.id, "away");
    };
  }, [view, attending]);

  if (names.length === 0) return null;
  const label = fill(gettext("Here now: %(names)s"), { names: listed(names) });
  return html`
    <span class="present" role="img" aria-label=${label} title=${label}>
      ${names.slice(0, SHOWN).map((name) => html`<${Avatar} key=${name} name=${name} />`)}
      ${names.length > SHOWN && html`<span class="more">+${names.length - SHOWN}</span>`}
    </span>
  `;
}

/**
 * Keeps its line in a shared thread, so that the transcript doesn't jump when someone starts.
 * @param {{view: View}} props
 */
export function Typing({ view }) {
  const { presence } = useTab();
  const names = useWatch(presence).others(view.id, "typing");
  return isShared(view) && html`<p class="typing clipped">${names.length > 0 && sentence(names)}</p>`;
}

function sentence(names) {
  if (names.length > SHOWN) return gettext("Several people are typing…");
  const text = names.length === 1 ? gettext("%(names)s is typing…") : gettext("%(names)s are typing…");
  return fill(text, { names: listed(names) });
}
