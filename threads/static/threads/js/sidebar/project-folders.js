import { projectList, router, threadList } from "../app/tab.js";
import { request } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useState, useWatch } from "../base/preact.js";
import { projectUrl } from "../base/urls.js";
import { NameDialog } from "../dialogs/name-dialog.js";
import { IconButton } from "../ui/icon.js";
import { Link } from "../ui/link.js";
import { Problem } from "../ui/problem.js";
import { ProjectMenu } from "./project-menu.js";
import { Activity, ProjectRows } from "./thread-row.js";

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

function Folder({ project }) {
  const { view, project: shown } = useWatch(router);
  const { entries } = useWatch(threadList).listing(project.id);
  const holdsCurrent = entries.some(({ id }) => id === view?.id);
  const [open, setOpen] = useState(holdsCurrent);
  useLayoutEffect(() => void (holdsCurrent && setOpen(true)), [holdsCurrent, view]);
  return html`
    <div class="folder" role="group" aria-label=${project.name}>
      <div class="row">
        <${IconButton} icon=${open ? "folderOpen" : "folder"} class="fold" aria-expanded=${open}
          label=${fill(gettext("Chats in %(name)s"), project)} onClick=${() => setOpen(!open)} />
        <${Link} href=${projectUrl(project.id)} aria-current=${shown === project.id ? "page" : undefined}>
          <span class="clipped" dir="auto">${project.name}</span>
          ${!open && html`<${Activity} entries=${entries} />`}
        <//>
        <${ProjectMenu} project=${project} />
      </div>
      ${open && html`<div class="contents"><${ProjectRows} project=${project.id} /></div>`}
    </div>
  `;
}
