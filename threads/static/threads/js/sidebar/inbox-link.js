import { inbox, router } from "../app/tab.js";
import { config } from "../base/config.js";
import { gettext } from "../base/i18n.js";
import { html, useWatch } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { Link } from "../ui/link.js";

export function InboxLink() {
  const { count } = useWatch(inbox).state;
  return html`
    <${Link} href=${`${config.base}inbox/`} class="button quiet inbox-link" aria-current=${useWatch(router).inbox ? "page" : null}>
      <${Icon} name="bell" />${gettext("Inbox")}${count > 0 && html` <span class="count">${count}</span>`}
    <//>
  `;
}
