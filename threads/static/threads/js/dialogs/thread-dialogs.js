import { router, threadList } from "../app/tab.js";
import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { nameOf } from "../ui/thread-link.js";
import { toast } from "../ui/toast.js";
import { DeleteDialog } from "./delete-dialog.js";
import { NameDialog } from "./name-dialog.js";

export const RenameDialog = ({ thread, onClose }) => html`
  <${NameDialog} title=${gettext("Rename chat")} label=${gettext("Title")} initial=${nameOf(thread)} onClose=${onClose}
    onSave=${(title) => request("PATCH", threadPath(thread.id), { title })} />
`;

export function DeleteThreadDialog({ thread, onClose }) {
  async function remove() {
    await request("DELETE", threadPath(thread.id));
    threadList.hint(thread.id, null);
    const shown = router.view?.id === thread.id;
    if (shown) router.go(null);
    toast(gettext("Chat deleted"), { action: { label: gettext("Undo"), run: () => restore(shown) } });
  }

  async function restore(show) {
    threadList.hint(thread.id, await request("POST", threadPath(thread.id, "restore/")));
    if (show) router.go(thread.id);
  }

  return html`
    <${DeleteDialog} title=${gettext("Delete chat?")} onDelete=${remove} onClose=${onClose}>
      ${fill(gettext("“%(title)s” will be deleted for everyone in it. An owner can restore it from the trash for up to 30 days."), { title: nameOf(thread) })}
    <//>
  `;
}
