/** What our page and an embedded chat both show of a thread. */
import { gettext } from "../base/i18n.js";
import { html, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Dock } from "../composer/dock.js";
import { StopWarning } from "../transcript/branching.js";
import { Transcript } from "../transcript/transcript.js";
import { useAnnouncements } from "../transcript/use-announcements.js";
import { onDemand } from "../ui/on-demand.js";

/** @import { View } from "../live/view.js" */

const Origin = onDemand(() => import("../transcript/aside.js"), "Origin", { styles: ["catching-up"] });
const OtherVersion = onDemand(() => import("../transcript/other-version.js"), "OtherVersion");

/** @param {{view: View}} props */
export function Conversation({ view }) {
  const { outbox, socket } = useTab();
  const { busy } = useWatch(view);
  const pending = useWatch(outbox).pending(view.id);
  const online = useWatch(socket).status === "open";
  useAnnouncements(view);

  // A prompt that is about to be placed shows in the transcript at once; any other waits above the composer.
  const sending = online && !busy ? pending.filter((prompt) => !prompt.refusal) : [];
  return html`
    ${view.state.origin && html`<${Origin} view=${view} />`}
    <${Transcript} view=${view} sending=${sending} />
    ${view.aside
      ? html`<${OtherVersion} view=${view} />`
      : html`<${Dock} view=${view} unsent=${pending.filter((prompt) => !sending.includes(prompt))} />`}
    <${StopWarning} view=${view} />
  `;
}

/** @param {{view: View, children?: unknown}} props */
export function Gone({ view, children }) {
  const { drafts, embedded, outbox } = useTab();
  const deleted = view.reason === "deleted";
  const unsent = [...useWatch(outbox).pending(view.id).map((prompt) => prompt.text), drafts.get(view.id)].filter(Boolean);
  const Heading = embedded ? "h2" : "h1";
  return html`
    <div class="welcome gone column">
      <${Heading}>${deleted ? gettext("This chat was deleted") : gettext("This chat isn’t available")}<//>
      ${!deleted && html`<p class="muted">${gettext("It doesn’t exist, or it isn’t shared with you.")}</p>`}
      ${unsent.length > 0 && html`<p class="muted">${gettext("What you wrote was not sent:")}</p>`}
      ${unsent.map((text) => html`<p class="bubble" dir="auto">${text}</p>`)}
      ${children}
    </div>
  `;
}
