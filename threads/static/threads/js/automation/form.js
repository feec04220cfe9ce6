import { projectList, router, threadList } from "../app/tab.js";
import { request } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { FormDialog } from "../dialogs/form-dialog.js";
import { DEFAULT_AGENT } from "../live/agent-list.js";
import { agentList } from "../live/tab-objects.js";
import { nameOf } from "../ui/thread-link.js";
import { choicesOf, REPEATS, timingOf, WEEKDAYS } from "./timing.js";

const ZONES = Intl.supportedValuesOf("timeZone");
/** Every month has these. */
const DAYS = [...Array.from({ length: 28 }, (_, day) => Array(2).fill(String(day + 1))), ["L", gettext("The last")]];

/** `options` are pairs of a value and its label. A value that they lack stays a choice, so that saving keeps it. */
function Select({ label, options, value, onInput, unknown = value }) {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, unknown]];
  return html`
    <label>${label}<select value=${value} onInput=${onInput}>${all.map(([each, name]) => html`<option key=${each} value=${each}>${name}</option>`)}</select></label>
  `;
}

/** @returns {Record<string, any>} */
const valuesOf = (saved) => ({
  ...Object.fromEntries(["name", "text", "thread", "project", "agent", "model", "key"].map((name) => [name, saved[name] ?? ""])),
  ...choicesOf(saved),
});

/** Makes or changes one of `kind`, which is "schedules" or "triggers". `onSaved` gets the server's answer. */
export function AutomationForm({ kind, saved, onSaved, onClose }) {
  const isSchedule = kind === "schedules";
  const [initial] = useState(() => valuesOf(saved));
  const [values, setValues] = useState(initial);
  const bind = (name) => ({ value: values[name], onInput: ({ target }) => setValues((now) => ({ ...now, [name]: target.value })) });
  const agents = useWatch(agentList);
  const threads = useWatch(threadList);
  const projects = useWatch(projectList).entries.filter(({ role }) => role !== "viewer");
  const models = agents.modelsFor(values.agent || threads.get(values.thread)?.agent || DEFAULT_AGENT);
  const current = router.view?.id;
  const chats = threads.entries.filter(({ role }) => role !== "viewer").sort((a, b) => Number(b.id === current) - Number(a.id === current));

  function fieldsOf(from) {
    const { name, text, thread, project, agent, model, key } = from;
    const own = isSchedule ? timingOf(from) : { key: thread ? "" : key };
    return { name, text, thread, project: thread ? "" : project, agent, model, ...own };
  }

  async function save() {
    const before = saved.id ? fieldsOf(initial) : {};
    const changed = Object.entries(fieldsOf(values)).filter(([name, value]) => value !== before[name]);
    // A time means nothing without its zone, so they go together.
    const retimed = changed.some(([name]) => ["at", "cron", "timezone"].includes(name));
    const body = { ...Object.fromEntries(changed), ...(retimed && timingOf(values)) };
    await onSaved(await (saved.id ? request("PATCH", `${kind}/${saved.id}/`, body) : request("POST", `${kind}/`, body)));
  }

  const titles = isSchedule ? [gettext("New schedule"), gettext("Edit schedule")] : [gettext("New trigger"), gettext("Edit trigger")];
  return html`
    <${FormDialog} title=${titles[saved.id ? 1 : 0]} onSave=${save} onClose=${onClose}>
      <div class="automation-form">
        <label>${gettext("Name")}<input dir="auto" maxlength="100" autocomplete="off" placeholder=${gettext("Optional")} ...${bind("name")} /></label>
        <label>${gettext("Prompt")}<textarea required rows="3" dir="auto" ...${bind("text")}></textarea></label>
        ${isSchedule ? html`<${Timing} repeat=${values.repeat} bind=${bind} />` : html`<p class="muted">${gettext("What is posted to the URL follows the prompt, marked as data.")}</p>`}
        <${Select} label=${gettext("Send to")} unknown=${gettext("The chat that was chosen")} ...${bind("thread")}
          options=${[["", gettext("A new chat each time")], ...chats.map((chat) => [chat.id, nameOf(chat)])]} />
        ${!isSchedule &&
        !values.thread &&
        html`
          <label>${gettext("One chat for each value of")}<input dir="ltr" autocapitalize="none" placeholder="/alert/id" ...${bind("key")} /></label>
          <p class="muted">${gettext("Optional. A JSON pointer into what is posted.")}</p>
        `}
        <details open=${Boolean(initial.agent || initial.model || initial.project)}>
          <summary>${gettext("Agent, model and project")}</summary>
          <div class="automation-form">
            <${Select} label=${gettext("Agent")} ...${bind("agent")}
              options=${[["", values.thread ? gettext("The chat’s own") : gettext("The default")], ...agents.entries.map((agent) => [agent.name, agents.titleOf(agent)])]} />
            ${(models.length > 0 || values.model) &&
            html`<${Select} label=${gettext("Model")} ...${bind("model")} options=${[["", gettext("The default")], ...models.map(({ name, title }) => [name, title])]} />`}
            ${!values.thread &&
            html`<${Select} label=${gettext("Project")} unknown=${gettext("The project that was chosen")} ...${bind("project")}
              options=${[["", gettext("None")], ...projects.map(({ id, name }) => [id, name])]} />`}
          </div>
        </details>
      </div>
    <//>
  `;
}

const Timing = ({ repeat, bind }) => html`
  <div class="timing">
    <${Select} label=${gettext("Repeat")} options=${Object.entries(REPEATS)} ...${bind("repeat")} />
    ${repeat === "once" && html`<label>${gettext("Date and time")}<input required type="datetime-local" ...${bind("at")} /></label>`}
    ${repeat === "weekly" && html`<${Select} label=${gettext("Day")} options=${Object.entries(WEEKDAYS)} ...${bind("weekday")} />`}
    ${repeat === "monthly" && html`<${Select} label=${gettext("Day")} options=${DAYS} ...${bind("day")} />`}
    ${repeat === "cron" && html`<label>${gettext("Cron expression")}<input required dir="ltr" autocapitalize="none" ...${bind("cron")} /></label>`}
    ${!["once", "hourly", "cron"].includes(repeat) && html`<label>${gettext("Time")}<input required type="time" ...${bind("time")} /></label>`}
    <${Select} label=${gettext("Time zone")} options=${[...new Set(["UTC", ...ZONES])].map((zone) => [zone, zone])} ...${bind("timezone")} />
  </div>
`;
