import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { COMMANDS } from "./commands.js";
import { Keys } from "./openers.js";

const IN_THE_COMPOSER = [
  { label: gettext("Send"), keys: ["Enter"] },
  { label: gettext("New line"), keys: ["Shift", "Enter"] },
  { label: gettext("Mention a chat"), keys: ["@"] },
];

export const Shortcuts = ({ onClose }) => html`
  <${Dialog} title=${gettext("Keyboard shortcuts")} onClose=${onClose}>
    <dl class="shortcuts">
      ${[...COMMANDS, ...IN_THE_COMPOSER].map(({ label, keys }) => keys && html`<dt>${label}</dt><dd><${Keys} keys=${keys} /></dd>`)}
    </dl>
  <//>
`;
