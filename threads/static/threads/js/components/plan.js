import { fill, gettext } from "../i18n.js";
import { html } from "../preact.js";
import { Icon } from "./icon.js";

const STATUSES = {
  pending: { icon: "circle", label: gettext("To do") },
  in_progress: { icon: "current", label: gettext("In progress") },
  completed: { icon: "check", label: gettext("Done") },
};

/** The agent's checklist. It folds when all is done, and when `aside` asks it to make room. */
export function Plan({ entries, aside }) {
  if (entries.length === 0) return null;
  const done = entries.filter(({ status }) => status === "completed").length;
  const current = entries.find(({ status }) => status === "in_progress");
  return html`
    <details class="plan card" open=${done < entries.length && !aside}>
      <summary class="chevron">
        <${Icon} name="plan" /><strong>${gettext("Plan")}</strong>
        <span class="gist clipped" dir="auto">${current?.content}</span>
        <span class="state" role="status">${fill(gettext("%(done)s of %(all)s done"), { done, all: entries.length })}</span>
      </summary>
      <ol tabindex="0" aria-label=${gettext("Plan")}>
        ${entries.map(
          ({ content, status }) => html`
            <li data-status=${status}>
              <span role="img" aria-label=${STATUSES[status].label}><${Icon} name=${STATUSES[status].icon} /></span>
              <span dir="auto">${content}</span>
            </li>
          `,
        )}
      </ol>
    </details>
  `;
}
