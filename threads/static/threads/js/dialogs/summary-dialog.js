import { startFromSummary } from "../app/start-from-summary.js";
import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { CopyButton } from "../ui/copy-button.js";
import { Dialog } from "../ui/dialog.js";
import { Markdown } from "../ui/markdown.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** @import { View } from "../live/view.js" */

/** @param {{view: View, onClose: () => void}} props */
export function SummaryDialog({ view, onClose }) {
  const [summary, setSummary] = useState(null);
  const { run, problem } = useAction();
  const summarize = () => run(async () => setSummary(await request("POST", threadPath(view.id, "summary/"))));
  useEffect(() => void summarize(), []);

  return html`
    <${Dialog} title=${gettext("Summary")} onClose=${onClose}>
      <div aria-live="polite">
        ${summary && html`<${Markdown} text=${summary.text} />`}
        ${!summary && !problem && html`<p class="progress"><span class="spinner"></span>${gettext("Summarizing…")}</p>`}
      </div>
      <${Problem} text=${problem} />
      ${summary && html`<footer>
        <${CopyButton} text=${summary.text} />
        <button onClick=${() => startFromSummary({ ...view.state, id: view.id })}>${gettext("New chat from summary")}</button>
      </footer>`}
      ${problem && html`<footer><button onClick=${summarize}>${gettext("Try again")}</button></footer>`}
    <//>
  `;
}
