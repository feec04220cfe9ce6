import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { CopyButton } from "../ui/copy-button.js";
import { Dialog } from "../ui/dialog.js";
import { Markdown } from "../ui/markdown.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/**
 * Summarizes a thread from the message `since` to its end.
 * @param {{thread: string, since: string, onClose: () => void}} props
 */
export function MissedDialog({ thread, since, onClose }) {
  const [summary, setSummary] = useState(null);
  const { run, problem } = useAction();
  const summarize = () => run(async () => setSummary(await request("POST", threadPath(thread, "missed/summary/"), { since })));
  useEffect(() => void summarize(), []);

  return html`
    <${Dialog} title=${gettext("What you missed")} onClose=${onClose}>
      <div aria-live="polite">
        ${summary && html`<${Markdown} text=${summary.text} />`}
        ${!summary && !problem && html`<p class="progress"><span class="spinner"></span>${gettext("Summarizing…")}</p>`}
      </div>
      <${Problem} text=${problem} />
      ${summary &&
      html`<p class="muted">${fill(gettext("Written by %(model)s for you alone. It isn’t saved."), summary)}</p>
        <footer><${CopyButton} text=${summary.text} /></footer>`}
      ${problem && html`<footer><button onClick=${summarize}>${gettext("Try again")}</button></footer>`}
    <//>
  `;
}
