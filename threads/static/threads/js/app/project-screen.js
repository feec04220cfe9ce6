import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { InstructionsDialog, ShareProjectDialog } from "../dialogs/project-dialogs.js";
import { ProjectMenu } from "../sidebar/project-menu.js";
import { ProjectRows } from "../sidebar/thread-row.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { ThreadLink } from "../ui/thread-link.js";
import { FirstPrompt } from "./new-chat.js";
import { Files } from "./project-files.js";
import { drafts, projectList } from "./tab.js";
import { useTitle } from "./use-title.js";

/** A project's screen: a composer that starts a thread in it, what its threads share, and the threads. */
export function Project({ id, drawerButton }) {
  const project = useWatch(projectList).get(id);
  const [dialog, setDialog] = useState(null);
  const close = () => setDialog(null);
  useTitle(project?.name);
  if (!project) return html`<header class="bar">${drawerButton}</header><${Missing} draft=${drafts.get(id)} />`;

  return html`
    <header class="bar project-bar">
      ${drawerButton}
      <button class="quiet labelled" aria-label=${gettext("Share")} onClick=${() => setDialog("share")}>
        <${Icon} name="people" /><span>${gettext("Share")}</span>
      </button>
      <${ProjectMenu} project=${project} />
    </header>
    <div class="project">
      <div class="column">
        <h1><${Icon} name="folder" /><bdi>${project.name}</bdi></h1>
        ${project.role === "viewer"
          ? html`<p class="read-only">${gettext("You can read this project’s chats, but not start one.")}</p>`
          : html`<${FirstPrompt} project=${id} />`}
        <div class="shared">
          <${Instructions} project=${project} onEdit=${() => setDialog("instructions")} />
          <${Servers} names=${project.mcp_servers} />
        </div>
        <${Files} key=${id} project=${project} />
        <section class="chats">
          <h2>${gettext("Chats")}</h2>
          <${ProjectRows} project=${id} />
        </section>
      </div>
    </div>
    ${dialog === "share" && html`<${ShareProjectDialog} project=${project} onClose=${close} />`}
    ${dialog === "instructions" && html`<${InstructionsDialog} project=${project} onClose=${close} />`}
  `;
}

const Instructions = ({ project, onEdit }) => html`
  <section>
    <h2>${gettext("Instructions")}</h2>
    ${project.role !== "viewer" && html`<${IconButton} icon="rename" label=${gettext("Edit instructions")} onClick=${onEdit} />`}
    ${project.instructions
      ? html`<p class="instructions" dir="auto" tabindex="0">${project.instructions}</p>`
      : html`<p class="muted">${gettext("None yet. They apply to every chat here.")}</p>`}
  </section>
`;

const Servers = ({ names }) => html`
  <section>
    <h2>${gettext("MCP servers")}</h2>
    ${names.length > 0
      ? html`<ul class="servers">${names.map((name) => html`<li key=${name}>${name}</li>`)}</ul>`
      : html`<p class="muted">${gettext("None. Staff add them in the admin.")}</p>`}
  </section>
`;

function Missing({ draft }) {
  const { loading, loaded, problem } = useWatch(projectList);
  if (loading) return html`<p class="progress column" role="status"><span class="spinner"></span>${gettext("Loading…")}</p>`;
  if (!loaded) return html`<div class="column"><${Problem} text=${problem} /></div>`;
  return html`
    <div class="welcome gone column">
      <h1>${gettext("This project isn’t available")}</h1>
      <p class="muted">${gettext("It doesn’t exist, or it isn’t shared with you.")}</p>
      ${draft && html`<p class="muted">${gettext("What you wrote was not sent:")}</p><p class="bubble" dir="auto">${draft}</p>`}
      <${ThreadLink} class="button primary">${gettext("Start a new chat")}<//>
    </div>
  `;
}
