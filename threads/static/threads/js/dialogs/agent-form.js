import { agentList, projectList } from "../app/tab.js";
import { request, requestAll } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useRef, useState, useWatch } from "../base/preact.js";
import { DEFAULT_AGENT } from "../live/agent-list.js";
import { Dialog } from "../ui/dialog.js";
import { Problem } from "../ui/problem.js";
import { FormDialog } from "./form-dialog.js";

export const agentPath = (name, rest = "") => `agents/${encodeURIComponent(name)}/${rest}`;

const FILE_TOOLS = ["read_file", "search_files"];

/** The fields of an agent, as a request names them. */
const fieldsOf = ({ title = "", description = "", instructions = "", based_on, picked_model = null, tools = null, project = null }) =>
  ({ title, description, instructions, based_on, model: picked_model, tools, project });

function useList(path) {
  const [answer, setAnswer] = useState(/** @type {{path?: string, entries?: any[], problem?: string}} */ ({}));
  useEffect(() => {
    let wanted = true;
    requestAll(path)
      .then((entries) => ({ entries }), (error) => ({ problem: error.message }))
      .then((answer) => wanted && setAnswer({ path, ...answer }));
    return () => (wanted = false);
  }, [path]);
  return answer.path === path ? answer : {};
}

/** Makes an agent, or changes `agent`. A viewer only reads it. */
export function AgentForm({ agent, onClose }) {
  const bases = useWatch(agentList).entries.filter(({ role, model }) => !role && !model.startsWith("acp:"));
  const projects = useWatch(projectList).entries;
  const [opened] = useState(() => fieldsOf(agent ?? { based_on: bases.find(({ name }) => name === DEFAULT_AGENT)?.name ?? bases[0]?.name ?? DEFAULT_AGENT }));
  const [fields, setFields] = useState(opened);
  // A save replaces only instructions that the person has seen: those they began with, or those shown as theirs.
  const [theirs, setTheirs] = useState(null);
  const conflict = useRef(null);
  const models = useList("models/");
  const change = (changes) => setFields((now) => ({ ...now, ...changes }));
  const reads = agent?.role === "viewer";
  const typed = (name) => ({ value: fields[name], onInput: ({ target }) => change({ [name]: target.value }), dir: "auto", readonly: reads });

  async function save() {
    // Only what was changed is sent, so the rest of someone else's save stays.
    const changed = Object.fromEntries(Object.entries(fields).filter(([name, value]) => value !== opened[name]));
    try {
      if (agent) await request("PATCH", agentPath(agent.name), { ...changed, instructions_version: (theirs ?? agent).instructions_version });
      else await request("POST", "agents/", fields);
    } catch (error) {
      if (agent && error.status === 409) setTheirs(await request("GET", agentPath(agent.name)));
      throw error;
    }
    await agentList.refresh();
  }

  // The form can be taller than the screen, and the reason for the refusal is at its end.
  useEffect(() => void conflict.current?.form.lastElementChild.scrollIntoView({ block: "nearest" }), [theirs]);

  const base = bases.find(({ name }) => name === fields.based_on);
  const offered = base?.takes_any_model ? (models.entries ?? []) : [];
  const body = html`
    <${Problem} text=${agent?.problem} />
    <div class="agent-form">
      <label>${gettext("Name")}<input required ...${typed("title")} /></label>
      <label>${gettext("Description")}<input ...${typed("description")} /></label>
      <label>${gettext("Instructions")}<textarea rows="6" ...${typed("instructions")}></textarea></label>
    </div>
    <fieldset class="agent-form" disabled=${reads}>
      ${(bases.length > 1 || !base) &&
      html`<${Choice} label=${gettext("Based on")} value=${fields.based_on} options=${bases.map(({ name, title }) => [name, title])}
        onPick=${(name) => change({ based_on: name, model: agentList.named(name)?.takes_any_model ? fields.model : null })} />`}
      <${Choice} label=${gettext("Model")} value=${fields.model} onPick=${(model) => change({ model })}
        options=${[["", base ? `${gettext("Default")} (${base.model})` : gettext("Default")], ...offered.map(({ name }) => [name, name])]} />
      <${Problem} text=${models.problem} />
      <${Choice} label=${gettext("Files")} value=${fields.project} unlisted=${gettext("A project that you are not in")}
        options=${[["", gettext("Only the chat’s own")], ...projects.map(({ id, name }) => [id, name])]} onPick=${(project) => change({ project })} />
      ${fields.project && html`<p class="muted">${gettext("It reads them only in chats whose members are all in that project.")}</p>`}
      ${fields.project && fields.tools && !FILE_TOOLS.some((name) => fields.tools.includes(name)) &&
      html`<p role="status">${gettext("To use these files, it needs the tool search_files or read_file.")}</p>`}
      <${Tools} base=${fields.based_on} picked=${fields.tools} onPick=${(tools) => change({ tools })} />
    </fieldset>
    ${theirs &&
    html`<div class="agent-form">
      <label>${gettext("Their text, as it is saved now")}<textarea ref=${conflict} rows="4" dir="auto" readonly value=${theirs.instructions}></textarea></label>
    </div>`}
  `;
  if (reads) return html`<${Dialog} title=${agent.title} onClose=${onClose}>${body}<//>`;
  return html`
    <${FormDialog} title=${agent ? gettext("Edit agent") : gettext("New agent")} onSave=${save} onClose=${onClose}
      action=${theirs ? gettext("Replace theirs") : agent ? gettext("Save") : gettext("Create")}>${body}<//>
  `;
}

/** A value that isn't among the options is still shown, so that it is never changed unseen. */
const Choice = ({ label, value, options, unlisted = value, onPick }) => html`
  <label>
    ${label}
    <select value=${value ?? ""} onChange=${({ target }) => onPick(target.value || null)}>
      ${value && !options.some(([option]) => option === value) && html`<option value=${value}>${unlisted}</option>`}
      ${options.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
    </select>
  </label>
`;

function Tools({ base, picked, onPick }) {
  const { entries, problem } = useList(agentPath(base, "tools/"));
  const names = entries?.map(({ name }) => name) ?? [];
  const gone = (picked ?? []).filter((name) => !names.includes(name)).map((name) => ({ name }));
  const toggle = (name, on) => onPick(on ? [...picked, name] : picked.filter((other) => other !== name));
  return html`
    <label class="check">
      <input type="checkbox" checked=${!picked} disabled=${!entries} onChange=${({ target }) => onPick(target.checked ? null : names)} />
      ${gettext("Allow every tool that staff allow")}
    </label>
    ${picked &&
    html`<div class="tools" role="group" aria-label=${gettext("Allowed tools")}>
      ${[...(entries ?? []), ...gone].map(
        ({ name, description, policy }) => html`
          <label key=${name} class="check" title=${description}>
            <input type="checkbox" checked=${picked.includes(name)} onChange=${({ target }) => toggle(name, target.checked)} />
            <code>${name}</code>
            ${policy === "confirm" && html`<span class="muted">${gettext("asks first")}</span>`}
            ${entries && !policy && html`<span class="muted">${gettext("not available")}</span>`}
          </label>
        `,
      )}
    </div>`}
    ${problem && html`<p class="muted">${gettext("The tools can’t be listed.")} ${problem}</p>`}
  `;
}
