import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Markdown } from "../ui/markdown.js";

/** Marks the place up to which the model reads a summary instead of the messages. */
export const Compaction = ({ text }) => html`
  <details class="compaction">
    <summary><span class="chevron">${gettext("Earlier messages were summarized")}</span></summary>
    <div class="card">
      <p class="muted">${gettext("The model reads this in place of the messages above. None of them was deleted.")}</p>
      <${Markdown} text=${text} />
    </div>
  </details>
`;
