import { request, requestAll } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { DeleteDialog } from "../dialogs/delete-dialog.js";
import { Dialog } from "../ui/dialog.js";
import { IconButton } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { TextDialog } from "./text-dialog.js";

/** @typedef {{id: string, name: string, text: string, blanks: string[], owner: string, role: string}} SavedPrompt */

const SharePromptDialog = onDemand(() => import("./share-prompt-dialog.js"), "SharePromptDialog", { styles: ["sharing", "dialogs"], opens: true });

const pathOf = ({ id }) => `saved-prompts/${id}/`;

export function PromptsDialog({ onClose }) {
  const { embedded } = useTab();
  const [prompts, setPrompts] = useState(/** @type {SavedPrompt[] | null} */ (null));
  const [edited, setEdited] = useState(null);
  const [shared, setShared] = useState(null);
  const [doomed, setDoomed] = useState(null);
  const { run, problem } = useAction();
  const load = () => run(async () => setPrompts((await requestAll("saved-prompts/")).sort((a, b) => a.name.localeCompare(b.name))));
  useEffect(() => void load(), []);

  async function destroy() {
    await request("DELETE", pathOf(doomed));
    setDoomed(null);
    await load();
  }

  function stopSharing() {
    setShared(null);
    load();
  }

  const row = (prompt) => html`
    <li key=${prompt.id}>
      <div>
        <span class="clipped"><bdi>/${prompt.name}</bdi> ${prompt.role !== "owner" && html`<bdi class="muted">${prompt.owner}</bdi>`}</span>
        <small class="muted clipped" dir="auto">${prompt.text.slice(0, 120)}</small>
      </div>
      ${prompt.role !== "viewer" &&
      html`<${IconButton} icon="rename" label=${fill(gettext("Edit /%(name)s"), prompt)} onClick=${() => setEdited(prompt)} />`}
      ${!embedded && html`<${IconButton} icon="people" label=${fill(gettext("Share /%(name)s"), prompt)} onClick=${() => setShared(prompt)} />`}
      ${prompt.role === "owner" &&
      html`<${IconButton} icon="trash" label=${fill(gettext("Delete /%(name)s"), prompt)} onClick=${() => setDoomed(prompt)} />`}
    </li>
  `;
  return html`
    <${Dialog} title=${gettext("Saved prompts")} onClose=${onClose}>
      <div class="personal">
        <p class="muted">${gettext("Type / at the start of a message to use one.")}</p>
        <button type="button" onClick=${() => setEdited({ name: "", text: "" })}>${gettext("New prompt")}</button>
        <${Problem} text=${problem} />
        <ul>${prompts?.map(row)}</ul>
      </div>
    <//>
    ${edited && html`<${PromptForm} prompt=${edited} onSaved=${load} onClose=${() => setEdited(null)} />`}
    ${shared && html`<${SharePromptDialog} prompt=${shared} path=${`${pathOf(shared)}members/`} onClose=${stopSharing} />`}
    ${doomed &&
    html`<${DeleteDialog} title=${gettext("Delete this prompt?")} onDelete=${destroy} onClose=${() => setDoomed(null)}>
      ${fill(gettext("/%(name)s will be deleted, also for those who share it."), doomed)}
    <//>`}
  `;
}

function PromptForm({ prompt, onSaved, onClose }) {
  const [name, setName] = useState(prompt.name);

  async function save(text, replaces) {
    if (prompt.id) await request("PATCH", pathOf(prompt), { text, replaces, ...(name !== prompt.name && { name }) });
    else await request("POST", "saved-prompts/", { name, text });
    await onSaved();
  }

  return html`
    <${TextDialog} title=${prompt.id ? gettext("Edit prompt") : gettext("New prompt")} label=${gettext("Text")} text=${prompt.text}
      hint=${gettext("Write {{topic}} for a blank, which you fill when you use the prompt.")}
      onSave=${save} readSaved=${prompt.id && (async () => (await request("GET", pathOf(prompt))).text)} onClose=${onClose}>
      <label>
        ${gettext("Name")}
        <input required dir="auto" autocomplete="off" autocapitalize="none" placeholder=${gettext("weekly-report")} value=${name}
          onInput=${(event) => setName(event.target.value)} />
      </label>
    <//>
  `;
}
