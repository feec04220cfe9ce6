import { requestAll } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { MembersDialog } from "../dialogs/share-dialog.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

export function SharePromptDialog({ prompt, path, onClose }) {
  const [members, setMembers] = useState([]);
  const { run, problem } = useAction();
  const load = () => run(async () => setMembers(await requestAll(path)));
  useEffect(() => void load(), []);
  const owns = prompt.role === "owner";
  return html`
    <${MembersDialog} title=${fill(gettext("Share /%(name)s"), prompt)} path=${path} owns=${owns} roles=${["viewer", "editor"]}
      members=${owns ? members : [{ username: prompt.owner, role: "owner" }, ...members]} onChange=${load} onLeft=${onClose} onClose=${onClose}>
      <p class="muted">${gettext("Everyone here can use it. Editors can also change it.")}</p>
      <${Problem} text=${problem} />
    <//>
  `;
}
