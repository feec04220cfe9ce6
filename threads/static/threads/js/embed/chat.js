import { Conversation, Gone } from "../app/conversation.js";
import { fill, gettext } from "../base/i18n.js";
import { Observable } from "../base/observable.js";
import { html, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Present } from "../transcript/presence.js";
import { placeAnnouncements } from "../ui/announce.js";
import { Connection } from "../ui/connection.js";
import { Icon } from "../ui/icon.js";
import { nameOf, ThreadLink } from "../ui/thread-link.js";
import { Toasts } from "../ui/toast.js";
import { useReadMark } from "./use-read-mark.js";

/** What the page's chats have in common. Of their `boxes`, the one that was used last comes last, and shows the toasts. */
export const page = Object.assign(new Observable(), { boxes: [], signedOut: false });

export function Chat({ box, router }) {
  const { boxes, signedOut } = useWatch(page);
  const { view, home } = useWatch(router);
  if (signedOut) return html`<${SignedOut} />`;
  return html`
    <${Connection} inThread />
    <${Thread} key=${view} view=${view} home=${home} box=${box} />
    ${boxes.at(-1) === box && html`<${Toasts} /><div ref=${placeAnnouncements}></div>`}
  `;
}

function Thread({ view, home, box }) {
  const { phase, state } = useWatch(view);
  useReadMark(view, box);
  return html`
    <header class="bar" data-phase=${phase}>
      ${view.id !== home &&
      html`<${ThreadLink} thread=${home} class="button quiet"><${Icon} name="back" />${gettext("Back")}<//>
        <bdi class="clipped">${state.seq !== null && nameOf(state)}</bdi>`}
      ${phase === "resetting" && html`<span class="progress" role="status"><span class="spinner"></span>${gettext("Reloading…")}</span>`}
      <${Present} view=${view} />
    </header>
    <${phase === "gone" ? Gone : Conversation} view=${view} />
  `;
}

/** The host's page may hold unsaved work, so leaving it is the person's choice. */
function SignedOut() {
  const { username } = useTab();
  return html`
    <div class="welcome gone column" role="status">
      <p>${fill(gettext("You’re no longer signed in as %(username)s."), { username })}</p>
      <button class="primary" onClick=${() => location.reload()}>${gettext("Reload the page")}</button>
    </div>
  `;
}
