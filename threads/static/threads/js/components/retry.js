import { request, threadPath } from "../api.js";
import { gettext } from "../i18n.js";
import { html } from "../preact.js";
import { Problem } from "./problem.js";
import { useAction } from "./use-action.js";

export function Retry({ thread }) {
  const { run, working, problem } = useAction();
  const retry = () => run(() => request("POST", threadPath(thread, "retry/")));
  return html`
    <div class="retry">
      <button disabled=${working} onClick=${retry}>${gettext("Retry")}</button>
      <${Problem} text=${problem} />
    </div>
  `;
}
