import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { overlay } from "../search/commands.js";
import { Icon } from "../ui/icon.js";

// A notice in the inbox links here.
if (location.hash === "#schedules") overlay.show("schedules");

export const Schedules = () => html`
  <div class="archive">
    <button class="quiet" aria-haspopup="dialog" onClick=${() => overlay.show("schedules")}><${Icon} name="again" />${gettext("Schedules")}</button>
  </div>
`;
