import { startFromSummary } from "../app/start-from-summary.js";
import { router } from "../app/tab.js";
import { apiUrl, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { fork } from "../transcript/fork.js";
import { Icon } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";
import { onDemand } from "../ui/on-demand.js";
import { MarkButtons } from "./mark-buttons.js";

const AllowedToolsDialog = onDemand(() => import("../dialogs/allowed-tools-dialog.js"), "AllowedToolsDialog", { styles: ["cards"], opens: true });
const MoveDialog = onDemand(() => import("../dialogs/move-dialog.js"), "MoveDialog", { opens: true });
const RenameDialog = onDemand(() => import("../dialogs/thread-dialogs.js"), "RenameDialog", { opens: true });
const DeleteThreadDialog = onDemand(() => import("../dialogs/thread-dialogs.js"), "DeleteThreadDialog", { opens: true });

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
