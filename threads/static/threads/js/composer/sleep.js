import { request, threadPath } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** @import { View } from "../live/view.js" */

const AWAKE_ALREADY = 409;
const WHEN = new Intl.DateTimeFormat(config.language, { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

/**
 * Says when the agent will wake, and lets an editor wake or stop it.
 * @param {{view: View, until: string, onStop: () => void}} props
 */
export function Sleep({ view, until, onStop }) {
  const { run, working, problem } = useAction();
  const wake = () =>
    run(() =>
      request("POST", threadPath(view.id, "wake/")).catch((error) => {
        if (error.status !== AWAKE_ALREADY) throw error;
      }),
    );
  const edits = view.role !== "viewer";
  return html`
    <section class="sleep card" aria-label=${gettext("The agent is sleeping")}>
      <${Icon} name="waiting" />
      <p role="status">
        <time datetime=${until}>${fill(gettext("Sleeping until %(time)s."), { time: WHEN.format(new Date(until)) })}</time>${" "}
        ${edits && html`<span class="muted">${gettext("A message wakes the agent.")}</span>`}
      </p>
      ${edits &&
      html`<div class="choices">
        <button disabled=${working} onClick=${wake}>${gettext("Wake now")}</button>
        <button onClick=${onStop}>${gettext("Stop")}</button>
      </div>`}
    </section>
    <${Problem} text=${problem} />
  `;
}
