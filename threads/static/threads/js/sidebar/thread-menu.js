import { startFromSummary } from "../app/start-from-summary.js";
import { router, threadList } from "../app/tab.js";
import { apiUrl, request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { AllowedToolsDialog } from "../dialogs/allowed-tools-dialog.js";
import { DeleteDialog } from "../dialogs/delete-dialog.js";
import { MoveDialog } from "../dialogs/move-dialog.js";
import { NameDialog } from "../dialogs/name-dialog.js";
import { fork } from "../transcript/fork.js";
import { Icon } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";
import { nameOf } from "../ui/thread-link.js";
import { toast } from "../ui/toast.js";
import { MarkButtons } from "./mark-buttons.js";

/** Marks for anyone; rename, move, export and delete, as far as `thread.role` allows. */
export function ThreadMenu({ thread }) {
  const [dialog, setDialog] = useState(null);
  const close = () => setDialog(null);
  const exportLink = (file, label) => html`
    <a class="button" download="" href=${apiUrl(threadPath(thread.id, file))}><${Icon} name="export" />${label}</a>
  `;
  return html`
    <${Menu} label=${gettext("Chat options")}>
      ${!thread.parent && html`<${MarkButtons} id=${thread.id} />`}
      ${thread.role !== "viewer" &&
      html`<button onClick=${() => setDialog("rename")}><${Icon} name="rename" />${gettext("Rename")}</button>`}
      ${thread.role === "owner" &&
      html`<button onClick=${() => setDialog("move")}><${Icon} name="folder" />${gettext("Move to project")}</button>`}
      ${thread.allowed_tools?.length > 0 &&
      html`<button onClick=${() => setDialog("allowed")}><${Icon} name="check" />${gettext("Always allowed")}</button>`}
      <button onClick=${() => startFromSummary(thread)}><${Icon} name="summary" />${gettext("New chat from summary")}</button>
      <button onClick=${() => fork(router, thread.id)}><${Icon} name="fork" />${gettext("Fork")}</button>
      ${exportLink("transcript.md", gettext("Export transcript"))}
      ${exportLink("export.md", gettext("Export as Markdown"))}
      ${exportLink("export.json", gettext("Export as JSON"))}
      ${thread.role === "owner" &&
      html`<button class="danger" onClick=${() => setDialog("delete")}><${Icon} name="trash" />${gettext("Delete")}</button>`}
    <//>
    ${dialog === "rename" && html`<${RenameDialog} thread=${thread} onClose=${close} />`}
    ${dialog === "allowed" && html`<${AllowedToolsDialog} thread=${thread} onClose=${close} />`}
    ${dialog === "move" && html`<${MoveDialog} thread=${thread} onClose=${close} />`}
    ${dialog === "delete" && html`<${DeleteThreadDialog} thread=${thread} onClose=${close} />`}
  `;
}

const RenameDialog = ({ thread, onClose }) => html`
  <${NameDialog} title=${gettext("Rename chat")} label=${gettext("Title")} initial=${nameOf(thread)} onClose=${onClose}
    onSave=${(title) => request("PATCH", threadPath(thread.id), { title })} />
`;

function DeleteThreadDialog({ thread, onClose }) {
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
