import { router, threadList } from "../app/tab.js";
import { request, requestAll, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { nameOf } from "../ui/thread-link.js";
import { useAction } from "../ui/use-action.js";
import { DeleteDialog } from "./delete-dialog.js";

const DAY = new Intl.DateTimeFormat(document.documentElement.lang, { day: "numeric", month: "long" });

export function TrashDialog({ onClose }) {
  const [threads, setThreads] = useState(null);
  const [doomed, setDoomed] = useState(null);
  const { run, working, problem } = useAction();
  useEffect(() => void run(async () => setThreads(await requestAll("trash/"))), []);

  async function restore({ id }) {
    threadList.hint(id, await request("POST", threadPath(id, "restore/")));
    onClose();
    router.go(id);
  }

  async function destroy() {
    await request("DELETE", `trash/${doomed.id}/`);
    setThreads(threads.filter((thread) => thread !== doomed));
    setDoomed(null);
  }

  return html`
    <${Dialog} title=${gettext("Trash")} onClose=${onClose}>
      <p class="muted">${gettext("Deleted chats that you own stay here for up to 30 days. Searches and exports leave them out.")}</p>
      <${Problem} text=${problem} />
      ${threads?.length === 0 && html`<p>${gettext("The trash is empty.")}</p>`}
      <ul class="trash">
        ${threads?.map(
          (thread) => html`
            <li key=${thread.id}>
              <div>
                <bdi class="clipped">${nameOf(thread)}</bdi>
                <small class="muted">${fill(gettext("Kept until %(day)s"), { day: DAY.format(new Date(thread.kept_until)) })}</small>
              </div>
              <button aria-disabled=${working} onClick=${() => working || run(() => restore(thread))}>${gettext("Restore")}</button>
              <${IconButton} icon="trash" label=${gettext("Delete for good")} onClick=${() => setDoomed(thread)} />
            </li>
          `,
        )}
      </ul>
    <//>
    ${doomed &&
    html`<${DeleteDialog} title=${gettext("Delete for good?")} onDelete=${destroy} onClose=${() => setDoomed(null)}>
      ${fill(gettext("“%(title)s” and its files will be deleted for everyone. This can’t be undone."), { title: nameOf(doomed) })}
    <//>`}
  `;
}
