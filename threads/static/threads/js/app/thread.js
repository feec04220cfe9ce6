import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { Dock } from "../composer/dock.js";
import { ShareDialog } from "../dialogs/share-dialog.js";
import { SummaryDialog } from "../dialogs/summary-dialog.js";
import { Matches } from "../search/matches.js";
import { ThreadMenu } from "../sidebar/thread-menu.js";
import { OtherVersion, StopWarning } from "../transcript/branching.js";
import { Present } from "../transcript/presence.js";
import { Transcript } from "../transcript/transcript.js";
import { useAnnouncements } from "../transcript/use-announcements.js";
import { Icon } from "../ui/icon.js";
import { nameOf, ThreadLink } from "../ui/thread-link.js";
import { drafts, outbox, socket } from "./tab.js";
import { useTitle } from "./use-title.js";

/** @import { View } from "../live/view.js" */
/** @import { PendingPrompt } from "../types.js" */

/** @param {{view: View, drawerButton: unknown}} props */
export function Thread({ view, drawerButton }) {
  const { phase, busy } = useWatch(view);
  const pending = useWatch(outbox).pending(view.id);
  const online = useWatch(socket).status === "open";
  useAnnouncements(view);
  if (phase === "gone") return html`<${Gone} view=${view} pending=${pending} drawerButton=${drawerButton} />`;

  // A prompt that is about to be placed shows in the transcript at once; any other waits above the composer.
  const sending = online && !busy ? pending.filter((prompt) => !prompt.refusal) : [];
  return html`
    <${Header} view=${view} drawerButton=${drawerButton} />
    ${view.search && html`<${Matches} key=${view.search.words} view=${view} />`}
    <${Transcript} view=${view} sending=${sending} />
    ${view.aside
      ? html`<${OtherVersion} view=${view} />`
      : html`<${Dock} view=${view} unsent=${pending.filter((prompt) => !sending.includes(prompt))} />`}
    <${StopWarning} view=${view} />
  `;
}

/** @param {{view: View, drawerButton: unknown}} props */
function Header({ view, drawerButton }) {
  const [dialog, setDialog] = useState(null);
  const close = () => setDialog(null);
  const { id, role, state, phase } = view;
  const loaded = state.seq !== null;
  const name = loaded ? nameOf(state) : gettext("Loading…");
  useTitle(name);

  const opener = (kind, icon, label) => html`
    <button class="quiet labelled" aria-label=${label} onClick=${() => setDialog(kind)}>
      <${Icon} name=${icon} /><span>${label}</span>
    </button>
  `;
  return html`
    <header class="bar" data-phase=${phase}>
      ${drawerButton}
      ${state.parent &&
      html`<${ThreadLink} thread=${state.parent} class="button quiet" aria-label=${gettext("Main chat")} title=${gettext("Main chat")}>
        <${Icon} name="back" />
      <//>`}
      <h1 class="clipped"><bdi>${name}</bdi></h1>
      ${phase === "resetting" && html`<span class="progress" role="status"><span class="spinner"></span>${gettext("Reloading…")}</span>`}
      <${Present} view=${view} />
      ${loaded && role !== "viewer" && opener("summary", "summary", gettext("Summarize"))}
      ${state.linked &&
      html`<button class="quiet public" title=${gettext("Anyone with its link can read this chat")} onClick=${() => setDialog("share")}>
        ${gettext("Public")}
      </button>`}
      ${loaded && !state.parent && opener("share", "people", gettext("Share"))}
      ${loaded && html`<${ThreadMenu} thread=${{ id, role, title: state.title, preview: state.preview, project: state.project, parent: state.parent, allowed_tools: state.allowed_tools }} />`}
    </header>
    ${dialog === "summary" && html`<${SummaryDialog} view=${view} onClose=${close} />`}
    ${dialog === "share" && html`<${ShareDialog} view=${view} onClose=${close} />`}
  `;
}

/** @param {{view: View, pending: PendingPrompt[], drawerButton: unknown}} props */
function Gone({ view, pending, drawerButton }) {
  const deleted = view.reason === "deleted";
  const unsent = [...pending.map((prompt) => prompt.text), drafts.get(view.id)].filter(Boolean);
  return html`
    <header class="bar">${drawerButton}</header>
    <div class="welcome gone column">
      <h1>${deleted ? gettext("This chat was deleted") : gettext("This chat isn’t available")}</h1>
      ${!deleted && html`<p class="muted">${gettext("It doesn’t exist, or it isn’t shared with you.")}</p>`}
      ${unsent.length > 0 && html`<p class="muted">${gettext("What you wrote was not sent:")}</p>`}
      ${unsent.map((text) => html`<p class="bubble" dir="auto">${text}</p>`)}
      <${ThreadLink} class="button primary">${gettext("Start a new chat")}<//>
    </div>
  `;
}
