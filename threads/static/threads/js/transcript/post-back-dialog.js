import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { messageUrl } from "../base/urls.js";
import { Dialog } from "../ui/dialog.js";
import { Problem } from "../ui/problem.js";
import { nameOf } from "../ui/thread-link.js";
import { toast } from "../ui/toast.js";
import { useAction } from "../ui/use-action.js";
import { answerText } from "./answer-text.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage } from "../types.js" */

/** By answer: `{text, client_id}`. An edit outlives the dialog, and a second try posts no second note. */
const unsent = new Map();

const draftOf = (text) => ({ text, client_id: crypto.getRandomValues(new Uint32Array(4)).join("-") });

/** @param {{view: View, message: ThreadMessage, router: {visit: (url: string) => void}, onClose: () => void}} props */
export function PostBackDialog({ view, message, router, onClose }) {
  const [draft, setDraft] = useState(() => unsent.get(message.id) ?? draftOf(answerText(message.parts)));
  const [source, setSource] = useState(undefined);
  const { run, working, problem } = useAction();
  useEffect(() => void run(async () => setSource((await request("GET", threadPath(view.id, "origin/"))).thread)), []);
  unsent.set(message.id, draft);

  async function post() {
    const note = await request("POST", threadPath(view.id, "post-back/"), { message: message.id, ...draft });
    unsent.delete(message.id);
    onClose();
    toast(gettext("Posted as a note."));
    router.visit(messageUrl(view.state.origin.thread, note.id));
  }

  function submit(event) {
    event.preventDefault();
    run(post);
  }

  const barred =
    (source === null && gettext("The chat that this was forked from isn’t available to you.")) ||
    (source?.role === "viewer" && gettext("You may read the chat that this was forked from, but not write in it."));
  const extras = message.parts.some((part) => part.type === "tool_result" && (part.files?.length || part.sources?.length));
  return html`
    <${Dialog} title=${gettext("Post back as a note")} onClose=${onClose}>
      <form onSubmit=${submit}>
        <textarea class="wide" rows="10" dir="auto" aria-label=${gettext("Note")} value=${draft.text}
          onInput=${({ target }) => setDraft(draftOf(target.value))}></textarea>
        <p class="muted">
          ${source && !barred && fill(gettext("Everyone in “%(chat)s” will see this text, and nothing else of your fork."), { chat: nameOf(source) })}
          ${extras && ` ${gettext("The answer’s files and sources stay here.")}`}
        </p>
        <${Problem} text=${barred || problem} />
        <footer>
          <button type="button" onClick=${onClose}>${gettext("Cancel")}</button>
          <button class="primary" disabled=${working || Boolean(barred) || !draft.text.trim()}>${gettext("Post")}</button>
        </footer>
      </form>
    <//>
  `;
}
