import { router, threadList } from "../app/tab.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useState, useWatch } from "../base/preact.js";
import { projectUrl } from "../base/urls.js";
import { IconButton } from "../ui/icon.js";
import { Link } from "../ui/link.js";
import { ProjectMenu } from "./project-menu.js";
import { Activity, ProjectRows } from "./thread-row.js";

export function Folder({ project }) {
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
