import { fill, gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Icon, IconButton } from "../ui/icon.js";
import { toast } from "../ui/toast.js";

/** @import { PlanStep } from "../types.js" */

const STATUSES = {
  pending: { icon: "circle", label: gettext("To do") },
  in_progress: { icon: "current", label: gettext("In progress") },
  completed: { icon: "check", label: gettext("Done") },
};

/**
 * The agent's checklist. Whoever dismisses it doesn't see it again until it has other steps.
 * @param {{thread: string, entries: PlanStep[], aside: boolean}} props
 */
export function Plan({ thread, entries, aside }) {
  const { dismissedPlans } = useTab();
  const [dismissed, setDismissed] = useState(dismissedPlans.get(thread));
  const steps = entries.map(({ content }) => content).join("\n");
  if (steps === dismissed) return null;

  function keep(hidden) {
    dismissedPlans.set(thread, hidden);
    setDismissed(hidden);
  }

  function dismiss({ currentTarget }) {
    if (currentTarget.matches(":focus-visible")) currentTarget.closest(".dock").querySelector("textarea")?.focus();
    keep(steps);
    toast(gettext("The plan is hidden for you."), { key: "plan", action: { label: gettext("Undo"), run: () => keep("") } });
  }

  return html`
    <div class="plan-row">
      <${Checklist} entries=${entries} aside=${aside} />
      <${IconButton} icon="close" label=${gettext("Dismiss the plan")} onClick=${dismiss} />
    </div>
  `;
}

/**
 * It folds when all is done, and when `aside` asks it to make room.
 * @param {{entries: PlanStep[], aside: boolean}} props
 */
function Checklist({ entries, aside }) {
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
