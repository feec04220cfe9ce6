import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { changeBranch } from "./branching.js";

/** @import { View } from "../live/view.js" */

/**
 * Stands in for the composer while this tab looks at another branch, where a prompt would not go.
 * @param {{view: View}} props
 */
export function OtherVersion({ view }) {
  const { run, working, problem } = useAction();
  const goOn = () => run(() => changeBranch(view, "branch/", { message: view.aside }));
  return html`
    <div class="dock column">
      <${Problem} text=${problem} />
      <div class="other-version">
        <p role="status">
          ${gettext("You’re looking at another version. Nothing changes for anyone else.")}${" "}
          ${view.state.question ? gettext("The agent has a question in the current one.") : view.busy && gettext("The agent is answering in the current one.")}
        </p>
        <button onClick=${() => view.showLatest()}>${gettext("Back to the current version")}</button>
        ${view.role !== "viewer" && html`<button class="primary" disabled=${working} onClick=${goOn}>${gettext("Go on from here")}</button>`}
      </div>
    </div>
  `;
}
