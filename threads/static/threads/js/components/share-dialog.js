import { request, threadPath } from "../api.js";
import { config } from "../config.js";
import { fill, gettext } from "../i18n.js";
import { html, useState } from "../preact.js";
import { router } from "../tab.js";
import { Dialog } from "./dialog.js";
import { Avatar, IconButton } from "./icon.js";
import { Problem } from "./problem.js";
import { ReadOnlyLink } from "./read-only-link.js";
import { useAction } from "./use-action.js";

const ROLES = { editor: gettext("Editor"), viewer: gettext("Viewer"), owner: gettext("Owner") };

export const ShareDialog = ({ view, onClose }) => html`
  <${MembersDialog} title=${gettext("Share chat")} path=${threadPath(view.id, "members/")} members=${view.state.members}
    owns=${view.role === "owner"} onClose=${onClose}
    footer=${view.role === "owner" && html`<${ReadOnlyLink} thread=${view.id} />`}>
    <p class="muted">${gettext("Everyone here sees the whole chat, live. Editors can also write in it.")}</p>
  <//>
`;

/** The members of a thread or a project, which an owner changes through the API's `path`. */
export function MembersDialog({ title, path, members, owns, onClose, footer, children }) {
  const { run, working, problem } = useAction();
  const [leaving, setLeaving] = useState(false);

  async function add(event) {
    event.preventDefault();
    const form = event.target;
    const member = Object.fromEntries(new FormData(form));
    if (await run(() => request("POST", path, member))) form.reset();
  }

  const remove = (username) => run(() => request("DELETE", `${path}?username=${encodeURIComponent(username)}`));
  const leave = async () => ((await remove(config.username)) ? router.go(null) : setLeaving(false));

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
      <ul class="members">
        ${members.map(
          ({ username, role, from_project: fromProject }) => html`
            <li key=${username}>
              <${Avatar} name=${username} />
              <bdi class="clipped">${username}</bdi>
              ${fromProject && html`<span class="origin">${gettext("From the project")}</span>`}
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
        <p>${gettext("Only an owner can add you again.")}</p>
        <button class="destructive" disabled=${working} onClick=${leave}>${gettext("Leave now")}</button>
      </div>`}
      ${footer}
    <//>
  `;
}
