import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useRef, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { highlightMatch } from "../transcript/highlight-match.js";
import { Dialog } from "../ui/dialog.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage } from "../types.js" */

const pathOf = (view, message) => threadPath(view.id, `messages/${encodeURIComponent(message.id)}/`);

/**
 * A prompt that waits on the server. Its author or an owner can change it until it starts.
 * @param {{view: View, message: ThreadMessage, onEdit: (whole: ThreadMessage) => void}} props
 */
export function Queued({ view, message, onEdit }) {
  const { username } = useTab();
  const { run, working, problem } = useAction();
  const { text, author, steers } = message;
  const changeable = view.role === "owner" || (view.role === "editor" && author === username);
  const sendNow = (mode) => run(() => request("PATCH", pathOf(view, message), { if_busy: mode }));
  const row = useRef(null);
  const found = view.found?.id === message.id ? view.found : null;
  useLayoutEffect(() => {
    if (!found) return;
    row.current.scrollIntoView({ block: "nearest" });
    // The row has one line, so that is moved to the match.
    const line = row.current.querySelector(".text");
    const { box, unmark } = highlightMatch(line, found.words);
    line.scrollLeft += box.left - line.getBoundingClientRect().left - line.clientWidth / 3;
    return () => {
      line.scrollLeft = 0;
      unmark();
    };
  }, [found, text]);
  return html`
    <li ref=${row}>
      ${view.state.members.length > 1 && html`<bdi class="muted">${author}</bdi>`}
      <span class="text clipped" dir="auto">${text}</span>
      <span class="muted">${steers ? gettext("Joins at the next step") : gettext("Queued")}</span>
      ${changeable &&
      html`<div class="actions">
        <${Menu} icon="send" label=${gettext("Send now")}>
          ${!steers && html`<button onClick=${() => sendNow("steer")}><${Icon} name="steer" />${gettext("Steer the answer")}</button>`}
          <button onClick=${() => sendNow("interrupt")}><${Icon} name="stop" />${gettext("Interrupt the answer")}</button>
        <//>
        <${IconButton} icon="rename" label=${gettext("Edit")} onClick=${() => run(async () => onEdit(await view.whole(message)))} />
        <${IconButton} icon="trash" label=${gettext("Remove")} disabled=${working}
          onClick=${() => run(() => request("DELETE", pathOf(view, message)))} />
      </div>`}
      <${Problem} text=${problem} />
    </li>
  `;
}

/**
 * It outlives the prompt's row, so that the new words are still there if the prompt starts meanwhile.
 * @param {{view: View, message: ThreadMessage, onClose: () => void}} props
 */
export function EditQueued({ view, message, onClose }) {
  const [text, setText] = useState(message.text);
  const { run, working, problem } = useAction();

  async function save(event) {
    event.preventDefault();
    if (await run(() => request("PATCH", pathOf(view, message), { text }))) onClose();
  }

  return html`
    <${Dialog} title=${gettext("Edit queued prompt")} onClose=${onClose}>
      <form onSubmit=${save}>
        <textarea class="wide" rows="5" dir="auto" aria-label=${gettext("Prompt")} value=${text}
          onInput=${(event) => setText(event.target.value)}></textarea>
        <${Problem} text=${problem} />
        <footer>
          <button type="button" onClick=${onClose}>${gettext("Cancel")}</button>
          <button class="primary" disabled=${working || !text.trim()}>${gettext("Save")}</button>
        </footer>
      </form>
    <//>
  `;
}
