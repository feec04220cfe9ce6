import { projectList, router, threadList } from "../app/tab.js";
import { config } from "../base/config.js";
import { gettext } from "../base/i18n.js";
import { html, useWatch } from "../base/preact.js";
import { SearchButton } from "../search/openers.js";
import { Avatar, Icon, IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { ThreadLink } from "../ui/thread-link.js";
import { Archive } from "./archive.js";
import { InboxLink } from "./inbox-link.js";
import { Personalize } from "./personalize.js";
import { Folders } from "./project-folders.js";
import { Schedules } from "./schedules.js";
import { ThemeMenu } from "./theme-menu.js";
import { ShowMore, ThreadRow } from "./thread-row.js";
import { Trash } from "./trash.js";

export function Sidebar() {
  const current = useWatch(router).view?.id;
  const { entries: all, loaded, more } = useWatch(threadList).listing(null);
  const projects = useWatch(projectList);
  // A thread can be shared with somebody who isn't in its project, and so has no folder for it.
  const loose = all.filter(({ project }) => !project || !(projects.loading || projects.get(project)));
  const entries = [...all.filter(({ pinned }) => pinned), ...loose.filter(({ pinned }) => !pinned)];
  // One flat keyed list, so that a row keeps its open menu or dialog when it moves to another group.
  const groups = entries.map((entry) => (entry.pinned ? gettext("Pinned") : dateGroup(new Date(entry.active_at))));
  const rows = entries.flatMap((entry, index) => [
    groups[index] !== groups[index - 1] && html`<h2 key=${groups[index]}>${groups[index]}</h2>`,
    html`<${ThreadRow} key=${entry.id} entry=${entry} current=${entry.id === current} />`,
  ]);
  return html`
    <aside class="sidebar">
      <p class="brand">agentsite</p>
      <${ThreadLink} class="button new-chat"><${Icon} name="plus" />${gettext("New chat")}<//>
      <${SearchButton} />
      <${InboxLink} />
      <nav aria-label=${gettext("Chats")}>
        <${Folders} />
        ${rows}
        ${!loaded && html`<${Problem} text=${threadList.problem} />`}
        ${loaded && all.length === 0 && html`<p class="empty">${gettext("Your chats will appear here.")}</p>`}
        ${more && html`<${ShowMore} />`}
        ${loaded && html`<${Archive} /><${Trash} /><${Schedules} /><${Personalize} />`}
      </nav>
      <${Account} />
    </aside>
  `;
}

const Account = () => html`
  <form class="account" method="post" action=${config.logout}>
    <input type="hidden" name="csrfmiddlewaretoken" value=${config.csrfToken} />
    <${Avatar} name=${config.username} />
    <bdi class="clipped">${config.username}</bdi>
    <${ThemeMenu} />
    ${config.settings &&
    html`<a class="button quiet" href=${config.settings} aria-label=${gettext("Settings")} title=${gettext("Settings")}>
      <${Icon} name="person" />
    </a>`}
    ${config.admin &&
    html`<a class="button quiet" href=${config.admin} aria-label=${gettext("Admin")} title=${gettext("Admin")}>
      <${Icon} name="admin" />
    </a>`}
    ${config.logout && html`<${IconButton} type="submit" icon="signOut" label=${gettext("Sign out")} />`}
  </form>
`;

const MONTH = new Intl.DateTimeFormat(document.documentElement.lang, { month: "long", year: "numeric" });
const DAY_MS = 86_400_000;
const midnight = (date) => new Date(date).setHours(0, 0, 0, 0);

function dateGroup(date) {
  const days = Math.round((midnight(Date.now()) - midnight(date)) / DAY_MS);
  if (days <= 0) return gettext("Today");
  if (days === 1) return gettext("Yesterday");
  if (days <= 7) return gettext("Previous 7 days");
  if (days <= 30) return gettext("Previous 30 days");
  return MONTH.format(date);
}
