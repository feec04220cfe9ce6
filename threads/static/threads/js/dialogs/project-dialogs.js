import { projectPath, request, requestAll } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { changeProject } from "../sidebar/project-menu.js";
import { Problem } from "../ui/problem.js";
import { FormDialog } from "./form-dialog.js";
import { MembersDialog } from "./share-dialog.js";

/** @import { Member } from "../types.js" */

const NOBODY = [];

export function InstructionsDialog({ project, onClose }) {
  const [instructions, setInstructions] = useState(project.instructions);
  // A save replaces only a text that the person has seen: the one they began with, or the one shown as theirs.
  const [opened] = useState(project);
  const [theirs, setTheirs] = useState(null);

  async function save() {
    try {
      await changeProject(project, { instructions, instructions_version: (theirs ?? opened).instructions_version });
    } catch (error) {
      if (error.status === 409) setTheirs(await request("GET", projectPath(project.id)));
      throw error;
    }
  }

  return html`
    <${FormDialog} title=${gettext("Project instructions")} onClose=${onClose} onSave=${save}
      action=${theirs ? gettext("Replace theirs") : gettext("Save")}>
      <p class="muted">${gettext("The agent is given these in every chat of the project.")}</p>
      <textarea class="wide instructions-box" rows=${theirs ? 6 : 10} dir="auto" aria-label=${gettext("Instructions")}
        value=${instructions} onInput=${(event) => setInstructions(event.target.value)}></textarea>
      ${theirs &&
      html`<label class="theirs">
        ${gettext("Their text, as it is saved now")}
        <textarea class="wide instructions-box" rows="5" dir="auto" readonly value=${theirs.instructions}></textarea>
      </label>`}
    <//>
  `;
}

export function ShareProjectDialog({ project, onClose }) {
  const path = projectPath(project.id, "members/");
  const [{ members = NOBODY, problem }, setAnswer] = useState(/** @type {{members?: Member[], problem?: string}} */ ({}));
  // A change of members reaches the tab as a new `project` object.
  useEffect(() => {
    let wanted = true;
    requestAll(path)
      .then((members) => ({ members }), (error) => ({ problem: error.message }))
      .then((answer) => wanted && setAnswer(answer));
    return () => (wanted = false);
  }, [project]);
  return html`
    <${MembersDialog} title=${gettext("Share project")} path=${path} members=${members} groupsPath=${projectPath(project.id, "groups/")}
      owns=${project.role === "owner"} onClose=${onClose}>
      <p class="muted">${gettext("Everyone here sees every chat in the project. Editors can also write in them and start new ones.")}</p>
      <p class="muted">${gettext("Whoever leaves or is removed takes their own chats out of the project.")}</p>
      <${Problem} text=${problem} />
    <//>
  `;
}
