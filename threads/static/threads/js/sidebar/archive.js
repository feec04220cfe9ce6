import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { ARCHIVED } from "../live/thread-list.js";
import { Icon } from "../ui/icon.js";
import { ProjectRows } from "./thread-row.js";

/** The sidebar's archived threads, which are fetched only while it is open. */
export function Archive() {
  const [open, setOpen] = useState(false);
  return html`
    <div class="archive">
      <button class="quiet" aria-expanded=${open} onClick=${() => setOpen(!open)}>
        <${Icon} name="archive" />${gettext("Archived")}
      </button>
      ${open &&
      html`<div role="group" aria-label=${gettext("Archived")}>
        <${ProjectRows} project=${ARCHIVED} empty=${gettext("Nothing is archived.")} />
      </div>`}
    </div>
  `;
}
