import { projectList, router } from "../app/tab.js";
import { request } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { projectUrl } from "../base/urls.js";
import { IconButton } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { Problem } from "../ui/problem.js";

const NameDialog = onDemand(() => import("../dialogs/name-dialog.js"), "NameDialog", { opens: true });
const Folder = onDemand(() => import("./project-folder.js"), "Folder");

/** The sidebar's projects. */
export function Folders() {
  const { entries, loaded, problem } = useWatch(projectList);
  const [creating, setCreating] = useState(false);

  async function create(name) {
    const { id } = await request("POST", "projects/", { name });
    await projectList.refresh();
    router.visit(projectUrl(id));
  }

  return html`
    <div class="folders">
      <header>
        <h2>${gettext("Projects")}</h2>
        <${IconButton} icon="plus" label=${gettext("New project")} onClick=${() => setCreating(true)} />
      </header>
      ${entries.map((project) => html`<${Folder} key=${project.id} project=${project} />`)}
      ${!loaded && html`<${Problem} text=${problem} />`}
      ${creating &&
      html`<${NameDialog} title=${gettext("New project")} label=${gettext("Name")} action=${gettext("Create")}
        onSave=${create} onClose=${() => setCreating(false)}>
        <p class="muted">${gettext("A project is a folder of chats that share instructions, members and tools.")}</p>
      <//>`}
    </div>
  `;
}
