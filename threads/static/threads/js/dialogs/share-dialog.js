import { projectList, router } from "../app/tab.js";
import { request, requestAll, threadPath } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState, useWatch } from "../base/preact.js";
import { PersonalNotice } from "../personal/notice.js";
import { Dialog } from "../ui/dialog.js";
import { Avatar, IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { keyOf, meaningOf, nameOf, PeoplePicker } from "./people-picker.js";
import { LinkNotice, ReadOnlyLink } from "./read-only-link.js";

const ROLES = { editor: gettext("Editor"), viewer: gettext("Viewer"), owner: gettext("Owner") };
/** With more people than this from groups or the project, they are listed only on request. */
const FEW = 8;

export const ShareDialog = ({ view, onClose }) => html`
  <${MembersDialog} title=${gettext("Share chat")} path=${threadPath(view.id, "members/")} members=${view.state.members}
    groupsPath=${threadPath(view.id, "groups/")} owns=${view.role === "owner"} onClose=${onClose} project=${view.state.project}
    footer=${view.role === "owner"
      ? html`<${ReadOnlyLink} thread=${view.id} linked=${view.state.linked} restricted=${view.state.link_signed_in} />`
      : view.state.linked && html`<${LinkNotice} signedIn=${view.state.link_signed_in} />`}>
    <p class="muted">${gettext("Everyone here sees the whole chat, live. Editors can also write in it.")}</p>
    ${view.role === "owner" && html`<${PersonalNotice} />`}
  <//>
`;

const isInherited = (member) => Boolean(member.from_project || (member.from_group && !member.direct_role));

/** A change of groups also changes `members`, and so they are read again with it. */
function useGroups(path, members) {
  const [state, setState] = useState({ groups: [], problem: null });
  useEffect(() => {
    let wanted = Boolean(path);
    if (wanted) {
      requestAll(path)
        .then((groups) => ({ groups, problem: null }), (error) => ({ groups: [], problem: error.message }))
        .then((answer) => wanted && setState(answer));
    }
    return () => (wanted = false);
  }, [path, members]);
  return state;
}

/**
 * Who has something, which an owner changes through the API's `path`. Its groups are among `members`, or else at
 * `groupsPath`. A thread may be in a `project`.
 */
export function MembersDialog({
  title, path, members, owns, onClose, children, groupsPath = null, project = null, footer = null,
  roles = Object.keys(ROLES), onChange = () => {}, onLeft = () => router.go(null),
}) {
  const { run, working, problem } = useAction();
  const [leaving, setLeaving] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const [{ text, picked }, setName] = useState({ text: "", picked: null });
  /** Whoever was last added or removed, since a group or the project may have kept that from taking effect. */
  const [changed, setChanged] = useState(null);
  const staysThrough = useWatch(projectList).get(project);
  const { groups, problem: unread } = useGroups(groupsPath, members);
  const inherited = members.filter(isInherited);
  const folds = inherited.length > FEW && !showsAll;
  const rows = [...members.filter((member) => !isInherited(member)), ...groups, ...(folds ? [] : inherited)];

  const change = (work) =>
    run(async () => {
      setChanged(null);
      setChanged((await work()).username ?? null);
      onChange();
    });

  async function add(event) {
    event.preventDefault();
    const role = event.target.elements.role.value;
    if (await change(async () => request("POST", path, { ...(picked ?? (await meaningOf(text))), role }))) {
      setName((now) => (now.text === text ? { text: "", picked: null } : now));
      event.target.elements.role.selectedIndex = 0;
    }
  }

  const remove = ({ username, group = undefined }) =>
    change(async () => {
      await request("DELETE", `${path}?${new URLSearchParams(group === undefined ? { username } : { group })}`);
      return { username };
    });

  async function leave() {
    const stays = staysThrough || members.some((member) => member.username === config.username && member.from_group);
    if ((await remove({ username: config.username })) && !stays) onLeft();
    else setLeaving(false);
  }

  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      ${children}
      ${owns &&
      html`<form class="invite" onSubmit=${add}>
        <${PeoplePicker} text=${text} onChange=${(text, picked) => setName({ text, picked })} />
        <select name="role" aria-label=${gettext("Role")}>
          ${roles.map((role) => html`<option value=${role}>${ROLES[role]}</option>`)}
        </select>
        <button class="primary" disabled=${working}>${gettext("Add")}</button>
      </form>`}
      <${Problem} text=${problem ?? unread} />
      <div role="status"><${Overridden} member=${members.find(({ username }) => username === changed)} /></div>
      <ul class="members">
        ${rows.map((member) => {
          const [name, own, isMe] = [nameOf(member), !isInherited(member), member.username === config.username];
          return html`
            <li key=${keyOf(member)}>
              <${Avatar} name=${name} />
              <bdi class="clipped">${name}</bdi>
              ${originOf(member) && html`<span class="origin">${originOf(member)}</span>`}
              ${own && isMe && rows.length + inherited.length > 1 &&
              html`<button class="quiet" aria-expanded=${leaving} onClick=${() => setLeaving(!leaving)}>${gettext("Leave")}</button>`}
              ${own && owns && !isMe &&
              html`<${IconButton} icon="trash" label=${fill(gettext("Remove %(username)s"), { username: name })}
                onClick=${() => remove(member)} />`}
              <span class="muted">${ROLES[member.role]}</span>
            </li>
          `;
        })}
      </ul>
      ${inherited.length > FEW &&
      html`<button class="quiet" aria-expanded=${showsAll} onClick=${() => setShowsAll(!showsAll)}>
        ${showsAll ? gettext("Show fewer") : fill(gettext("Show %(count)s more people"), { count: inherited.length })}
      </button>`}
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

function originOf(member) {
  if (member.group !== undefined) return gettext("Group");
  if (member.from_group) return member.direct_role ? gettext("Group’s role") : gettext("From a group");
  if (member.from_project) return gettext("From the project");
  return member.direct_role && gettext("Project’s role");
}

/** Says that a member's role comes from a group or the project, whatever was done to them here. */
function Overridden({ member }) {
  if (!member || !originOf(member)) return null;
  let text = gettext("%(username)s is still here as %(role)s, through the project. That can only be ended there.");
  if (member.from_group) text = gettext("%(username)s stays here as %(role)s, through a group.");
  else if (member.direct_role) text = gettext("%(username)s keeps the higher role %(role)s from the project. Lower it there.");
  return html`<p>${fill(text, { username: member.username, role: ROLES[member.role] })}</p>`;
}
