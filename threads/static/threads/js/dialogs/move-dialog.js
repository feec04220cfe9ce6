import { projectList } from "../app/tab.js";
import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { PersonalNotice } from "../personal/notice.js";
import { FormDialog } from "./form-dialog.js";

/** Moves a thread into a project or out of one, and first says who gains or loses sight of it. */
export function MoveDialog({ thread, onClose }) {
  const from = thread.project ?? "";
  const [to, setTo] = useState(from);
  const projects = useWatch(projectList).entries.filter(({ id, role }) => role !== "viewer" || id === from);
  const moves = to !== from;
  const target = moves && projectList.get(to);
  return html`
    <${FormDialog} title=${gettext("Move to project")} action=${gettext("Move")} ready=${moves} onClose=${onClose}
      onSave=${() => request("PATCH", threadPath(thread.id), { project: to || null })}>
      <select class="wide" aria-label=${gettext("Project")} value=${to} onChange=${(event) => setTo(event.target.value)}>
        <option value="">${gettext("No project")}</option>
        ${from && !projectList.get(from) && html`<option value=${from}>${gettext("A project that you aren’t in")}</option>`}
        ${projects.map(({ id, name }) => html`<option key=${id} value=${id}>${name}</option>`)}
      </select>
      <div role="status">
        ${!moves && html`<p class="muted">${gettext("A project’s members see every chat in it.")}</p>`}
        ${target && html`<p>${fill(gettext("The members of “%(name)s” will see this whole chat."), target)}</p>`}
        ${moves && from && html`<p>${gettext("Those who see it only through its present project will lose it.")}</p>`}
      </div>
      ${target && html`<${PersonalNotice} />`}
      ${projects.length === 0 && html`<p class="muted">${gettext("Make a project first, with “New project” in the sidebar.")}</p>`}
    <//>
  `;
}
