import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Dialog } from "../ui/dialog.js";

/** @param {{view: import("../live/view.js").View, onAgree: () => void, onClose: () => void}} props */
export function StopDialog({ view, onAgree, onClose }) {
  const { username } = useTab();
  const { messages } = view.state;
  const turn = messages.findLast(({ status }) => status === "streaming")?.turn;
  const author = messages.findLast((message) => message.role === "user" && message.turn === turn)?.author;
  const whose =
    author && author !== username
      ? fill(gettext("The agent is still answering %(author)s."), { author })
      : gettext("The agent is still answering.");
  return html`
    <${Dialog} title=${gettext("Stop the running answer?")} onClose=${onClose}>
      <p>${whose} ${gettext("Going on stops it for everyone. What it has written stays, in its own version.")}</p>
      <footer>
        <button onClick=${onClose}>${gettext("Cancel")}</button>
        <button class="destructive" onClick=${onAgree}>${gettext("Stop it and go on")}</button>
      </footer>
    <//>
  `;
}
