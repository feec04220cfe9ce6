import { projectList, router } from "../app/tab.js";
import { request, threadPath } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Avatar, IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { LinkNotice, ReadOnlyLink } from "./read-only-link.js";

const ROLES = { editor: gettext("Editor"), viewer: gettext("Viewer"), owner: gettext("Owner") };

export const ShareDialog = ({ view, onClose }) => html`
  <${MembersDialog} title=${gettext("Share chat")} path=${threadPath(view.id, "members/")} members=${view.state.members}
    owns=${view.role === "owner"} onClose=${onClose} project=${view.state.project}
    footer=${view.role === "owner"
      ? html`<${ReadOnlyLink} thread=${view.id} linked=${view.state.linked} />`
      : view.state.linked && html`<${LinkNotice} />`}>
    <p class="muted">${gettext("Everyone here sees the whole chat, live. Editors can also write in it.")}</p>
  <//>
`;

/** The members of a thread or a project, which an owner changes through the API's `path`. A thread may be in a `project`. */
export function MembersDialog({ title, path, members, owns, project, onClose, footer, children }) {
  const { run, working, problem } = useAction();
  const [leaving, setLeaving] = useState(false);
  /** Whoever was last added or removed, since the project may have kept that from taking effect. */
  const [changed, setChanged] = useState(null);
  const staysThrough = useWatch(projectList).get(project);

  async function add(event) {
    event.preventDefault();
    const form = event.target;
    const member = Object.fromEntries(new FormData(form));
    setChanged(null);
    if (await run(async () => setChanged((await request("POST", path, member)).username))) form.reset();
  }

  const remove = (username) =>
    run(async () => {
      setChanged(null);
      await request("DELETE", `${path}?username=${encodeURIComponent(username)}`);
      setChanged(username);
    });
  const leave = async () => ((await remove(config.username)) && !staysThrough ? router.go(null) : setLeaving(false));

  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      ${children}
      ${owns &&
      html`<form class="invite" onSubmit=${add}>
        <input name="username" required autocomplete="off" autocapitalize="none" dir="auto"
          aria-label=${gettext("Username")} placeholder=${gettext("Username")} />
        <select name="role" aria-label=${gettext("Role")}>
          ${Object.entries(ROLES).map(([role, label]) => html`<option value=${role}>${label}</option>`)}
        </select>
        <button class="primary" disabled=${working}>${gettext("Add")}</button>
      </form>`}
      <${Problem} text=${problem} />
      <div role="status"><${Overridden} member=${members.find(({ username }) => username === changed)} /></div>
      <ul class="members">
        ${members.map(
          ({ username, role, from_project: fromProject, direct_role: overridden }) => html`
            <li key=${username}>
              <${Avatar} name=${username} />
              <bdi class="clipped">${username}</bdi>
              ${fromProject && html`<span class="origin">${gettext("From the project")}</span>`}
              ${overridden && html`<span class="origin">${gettext("Project’s role")}</span>`}
              ${!fromProject && username === config.username && members.length > 1 &&
              html`<button class="quiet" aria-expanded=${leaving} onClick=${() => setLeaving(!leaving)}>${gettext("Leave")}</button>`}
              ${!fromProject && owns && username !== config.username &&
              html`<${IconButton} icon="trash" label=${fill(gettext("Remove %(username)s"), { username })}
                onClick=${() => remove(username)} />`}
              <span class="muted">${ROLES[role]}</span>
            </li>
          `,
        )}
      </ul>
      ${leaving &&
      html`<div class="leaving">
        <p>
          ${staysThrough
            ? fill(gettext("You will still be in this chat through the project “%(name)s”, until you leave that too."), staysThrough)
            : gettext("Only an owner can add you again.")}
        </p>
        <button class="destructive" disabled=${working} onClick=${leave}>${gettext("Leave now")}</button>
      </div>`}
      ${footer}
    <//>
  `;
}

/** Says that a member's role comes from the project, whatever was done to them here. */
function Overridden({ member }) {
  if (!member?.from_project && !member?.direct_role) return null;
  const text = member.direct_role
    ? gettext("%(username)s keeps the higher role %(role)s from the project. Lower it there.")
    : gettext("%(username)s is still here as %(role)s, through the project. That can only be ended there.");
  return html`<p>${fill(text, { username: member.username, role: ROLES[member.role] })}</p>`;
}
