import { timezone } from "../base/config.js";
import { gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useRef, useState } from "../base/preact.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { changeBranch, edits } from "./branching.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage } from "../types.js" */

const newClientId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Sends new words as the next version of a prompt.
 * @param {{view: View, message: ThreadMessage, onClose: () => void}} props
 */
export function PromptEditor({ view, message, onClose }) {
  const [edit, setEdit] = useState(() => edits.get(message.id) ?? { text: message.text, client_id: newClientId() });
  const { run, working, problem } = useAction();
  const box = useRef(null);
  const sendable = !working && Boolean(edit.text.trim());
  useLayoutEffect(() => box.current.focus(), []);

  function type(event) {
    edits.set(message.id, { text: event.target.value, client_id: newClientId() });
    setEdit(edits.get(message.id));
  }

  function close() {
    edits.delete(message.id);
    onClose();
  }

  async function send(event) {
    event.preventDefault();
    const body = { ...edit, replaces: message.id, timezone: timezone() };
    if (sendable) await run(async () => (await changeBranch(view, "messages/", body)) && close());
  }

  function onKeyDown(event) {
    if (event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey && !matchMedia("(pointer: coarse)").matches) send(event);
    if (event.key !== "Escape") return;
    event.stopPropagation();
    close();
  }

  return html`
    <form class="prompt-editor" onSubmit=${send}>
      <textarea ref=${box} rows="3" dir="auto" aria-label=${gettext("Prompt")} value=${edit.text} onInput=${type}
        onKeyDown=${onKeyDown}></textarea>
      <${Problem} text=${problem} />
      <footer>
        <button type="button" onClick=${close}>${gettext("Cancel")}</button>
        <button class="primary" disabled=${!sendable}>${gettext("Send")}</button>
      </footer>
    </form>
  `;
}
