import { agentList, username } from "../app/tab.js";
import { request, requestAll } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState, useWatch } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { AgentForm, agentPath } from "./agent-form.js";
import { DeleteDialog } from "./delete-dialog.js";
import { MembersDialog } from "./share-dialog.js";

/** Lists a person's own agents, and those shared with them. The other dialogs open on top of it. */
export function AgentsDialog({ onClose }) {
  const agents = useWatch(agentList).entries.filter(({ role }) => role);
  const [{ kind, agent }, setOpen] = useState(/** @type {{kind?: string, agent?: any}} */ ({}));
  const { run, problem } = useAction();
  useEffect(() => void agentList.refresh(), []);

  const close = () => setOpen({});
  const edit = ({ name }) => run(async () => setOpen({ kind: "form", agent: await request("GET", agentPath(name)) }));
  const current = agent && agentList.named(agent.name);

  async function remove() {
    await request("DELETE", agentPath(agent.name));
    close();
    await agentList.refresh();
  }

  return html`
    <${Dialog} title=${gettext("Your agents")} onClose=${onClose}>
      <p class="muted">${gettext("An agent of your own has your instructions, model, tools and files. It is private until you share it.")}</p>
      <ul class="own-agents">
        ${agents.map((each) => html`<${Row} key=${each.name} agent=${each} onEdit=${() => edit(each)} onOpen=${(kind) => setOpen({ kind, agent: each })} />`)}
      </ul>
      <${Problem} text=${problem} />
      <footer>
        <button class="primary" onClick=${() => setOpen({ kind: "form" })}><${Icon} name="plus" />${gettext("New agent")}</button>
      </footer>
    <//>
    ${kind === "form" && html`<${AgentForm} agent=${agent} onClose=${close} />`}
    ${kind === "share" && current && html`<${ShareAgent} agent=${current} onClose=${close} />`}
    ${kind === "delete" &&
    html`<${DeleteDialog} title=${gettext("Delete agent?")} onDelete=${remove} onClose=${close}>
      ${fill(gettext("“%(title)s” will be gone for everyone who has it. Its chats are kept, and go on once someone picks another agent."), agent)}
    <//>`}
  `;
}

function Row({ agent, onEdit, onOpen }) {
  const { role, owner, title, description, model } = agent;
  const about = [owner !== username && fill(gettext("From %(owner)s"), agent), description || model];
  return html`
    <li>
      <div>
        <bdi class="clipped">${title}</bdi>
        <span class="muted clipped" dir="auto">${about.filter(Boolean).join(" · ")}</span>
      </div>
      <${IconButton} icon=${role === "viewer" ? "summary" : "rename"} onClick=${onEdit}
        label=${fill(role === "viewer" ? gettext("View %(title)s") : gettext("Edit %(title)s"), agent)} />
      <${IconButton} icon="people" onClick=${() => onOpen("share")}
        label=${fill(role === "owner" ? gettext("Share %(title)s") : gettext("Members of %(title)s"), agent)} />
      ${role === "owner" && html`<${IconButton} icon="trash" label=${fill(gettext("Delete %(title)s"), agent)} onClick=${() => onOpen("delete")} />`}
    </li>
  `;
}

function ShareAgent({ agent, onClose }) {
  const path = agentPath(agent.name, "members/");
  const [{ members = [], problem }, setAnswer] = useState(/** @type {{members?: any[], problem?: string}} */ ({}));
  // A change of members reaches the tab as a new `agent` object.
  useEffect(() => {
    let wanted = true;
    requestAll(path)
      .then((members) => ({ members }), (error) => ({ problem: error.message }))
      .then((answer) => wanted && setAnswer(answer));
    return () => (wanted = false);
  }, [agent]);
  return html`
    <${MembersDialog} title=${gettext("Share agent")} path=${path} members=${members} owns=${agent.role === "owner"}
      onChange=${() => agentList.refresh()} onLeft=${onClose} onClose=${onClose}>
      <p class="muted">${gettext("Everyone here can use the agent and read its instructions. Editors can also change it. Nobody gains a model, a tool or a file by it, and chats stay private.")}</p>
      <${Problem} text=${problem} />
    <//>
  `;
}
