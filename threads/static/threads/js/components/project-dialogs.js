import { projectPath, requestAll } from "../api.js";
import { gettext } from "../i18n.js";
import { html, useEffect, useState } from "../preact.js";
import { FormDialog } from "./form-dialog.js";
import { Problem } from "./problem.js";
import { changeProject } from "./project-menu.js";
import { MembersDialog } from "./share-dialog.js";

export function InstructionsDialog({ project, onClose }) {
  const [instructions, setInstructions] = useState(project.instructions);
  return html`
    <${FormDialog} title=${gettext("Project instructions")} onClose=${onClose}
      onSave=${() => changeProject(project, { instructions })}>
      <p class="muted">${gettext("The agent is given these in every chat of the project.")}</p>
      <textarea class="wide instructions-box" rows="10" dir="auto" aria-label=${gettext("Instructions")}
        value=${instructions} onInput=${(event) => setInstructions(event.target.value)}></textarea>
    <//>
  `;
}

export function ShareProjectDialog({ project, onClose }) {
  const path = projectPath(project.id, "members/");
  const [{ members = [], problem }, setAnswer] = useState({});
  // A change of members reaches the tab as a new `project` object.
  useEffect(() => {
    let wanted = true;
    requestAll(path)
      .then((members) => ({ members }), (error) => ({ problem: error.message }))
      .then((answer) => wanted && setAnswer(answer));
    return () => (wanted = false);
  }, [project]);
  return html`
    <${MembersDialog} title=${gettext("Share project")} path=${path} members=${members}
      owns=${project.role === "owner"} onClose=${onClose}>
      <p class="muted">${gettext("Everyone here sees every chat in the project. Editors can also write in them and start new ones.")}</p>
      <${Problem} text=${problem} />
    <//>
  `;
}
