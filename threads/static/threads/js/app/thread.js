import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { ThreadMenu } from "../sidebar/thread-menu.js";
import { Present } from "../transcript/presence.js";
import { Icon } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { nameOf, ThreadLink } from "../ui/thread-link.js";
import { Conversation, Gone } from "./conversation.js";
import { useTitle } from "./use-title.js";

/** @import { View } from "../live/view.js" */

const ShareDialog = onDemand(() => import("../dialogs/share-dialog.js"), "ShareDialog", { styles: ["dialogs"], opens: true });
const SummaryDialog = onDemand(() => import("../dialogs/summary-dialog.js"), "SummaryDialog", { opens: true });
const Matches = onDemand(() => import("../search/matches.js"), "Matches");

/** @param {{view: View, drawerButton: unknown}} props */
export function Thread({ view, drawerButton }) {
  if (useWatch(view).phase === "gone") {
    return html`
      <header class="bar">${drawerButton}</header>
      <${Gone} view=${view}><${ThreadLink} class="button primary">${gettext("Start a new chat")}<//><//>
    `;
  }
  return html`
    <${Header} view=${view} drawerButton=${drawerButton} />
    ${view.search && html`<${Matches} key=${view.search.words} view=${view} />`}
    <${Conversation} view=${view} />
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
      html`<button class="quiet public" title=${state.link_signed_in ? gettext("Anyone with its link who is signed in can read this chat") : gettext("Anyone with its link can read this chat")} onClick=${() => setDialog("share")}>
        ${state.link_signed_in ? gettext("Has a link") : gettext("Public")}
      </button>`}
      ${loaded && !state.parent && opener("share", "people", gettext("Share"))}
      ${loaded && html`<${ThreadMenu} thread=${{ id, role, title: state.title, preview: state.preview, project: state.project, parent: state.parent, allowed_tools: state.allowed_tools }} />`}
    </header>
    ${dialog === "summary" && html`<${SummaryDialog} view=${view} onClose=${close} />`}
    ${dialog === "share" && html`<${ShareDialog} view=${view} onClose=${close} />`}
  `;
}
