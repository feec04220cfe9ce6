import { projectList, router } from "../app/tab.js";
import { projectPath, request } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";
import { onDemand } from "../ui/on-demand.js";

const DeleteDialog = onDemand(() => import("../dialogs/delete-dialog.js"), "DeleteDialog", { opens: true });
const NameDialog = onDemand(() => import("../dialogs/name-dialog.js"), "NameDialog", { opens: true });

export async function changeProject(project, fields) {
  await request("PATCH", projectPath(project.id), fields);
  await projectList.refresh();
}

/** Rename and delete, as far as `project.role` allows. */
export function ProjectMenu({ project }) {
  const [dialog, setDialog] = useState(null);
  const close = () => setDialog(null);
  if (project.role === "viewer") return null;

  async function remove() {
    await request("DELETE", projectPath(project.id));
    if (router.project === project.id) router.go(null);
    await projectList.refresh();
  }

  return html`
    <${Menu} label=${gettext("Project options")}>
      <button onClick=${() => setDialog("rename")}><${Icon} name="rename" />${gettext("Rename")}</button>
      ${project.role === "owner" &&
      html`<button class="danger" onClick=${() => setDialog("delete")}><${Icon} name="trash" />${gettext("Delete")}</button>`}
    <//>
    ${dialog === "rename" &&
    html`<${NameDialog} title=${gettext("Rename project")} label=${gettext("Name")} initial=${project.name}
      onSave=${(name) => changeProject(project, { name })} onClose=${close} />`}
    ${dialog === "delete" &&
    html`<${DeleteDialog} title=${gettext("Delete project?")} onDelete=${remove} onClose=${close}>
      ${fill(gettext("“%(name)s” and its instructions will be deleted for everyone. Its chats are kept, but no longer shared through it."), project)}
    <//>`}
  `;
}
