import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** @import { ThreadMessage } from "../types.js" */

/**
 * The way on from a thread's last answer, where that fell short.
 * @param {{thread: string, answer: ThreadMessage}} props
 */
export function NextStep({ thread, answer: { status, ending } }) {
  if (status === "failed" || status === "interrupted") return html`<${GoOn} thread=${thread} route="retry/" label=${gettext("Retry")} />`;
  // Told to go on, a model would only refuse again.
  if (ending === "refusal") return html`<p class="next-step muted">${gettext("Edit the prompt to put it another way, or regenerate the answer.")}</p>`;
  return ending && html`<${GoOn} thread=${thread} route="continue/" label=${gettext("Continue")} />`;
}

function GoOn({ thread, route, label }) {
  const { run, working, problem } = useAction();
  const goOn = () => run(() => request("POST", threadPath(thread, route)));
  return html`
    <div class="next-step">
      <button disabled=${working} onClick=${goOn}>${label}</button>
      <${Problem} text=${problem} />
    </div>
  `;
}
