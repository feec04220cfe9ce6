import { router, threadList } from "../app/tab.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useWatch } from "../base/preact.js";
import { Problem } from "../ui/problem.js";
import { nameOf, ThreadLink } from "../ui/thread-link.js";
import { ThreadMenu } from "./thread-menu.js";

export const ThreadRow = ({ entry, current }) => html`
  <div class="row" data-unread=${entry.unread}>
    <${ThreadLink} thread=${entry.id} aria-current=${current ? "page" : undefined}>
      <span class="clipped" dir="auto">${nameOf(entry)}</span>
      <${Activity} entries=${[entry]} />
    <//>
    <${ThreadMenu} thread=${entry} />
  </div>
`;

/** Shows that one of the threads waits for a person, or else that one is answering, is unread, or sleeps. */
export function Activity({ entries }) {
  if (entries.some(({ question }) => question)) {
    const label = gettext("Waiting for an answer");
    return html`<span class="waiting-dot" role="img" aria-label=${label} title=${label}></span>`;
  }
  if (entries.some(({ status }) => status === "busy")) {
    return html`<span class="spinner" role="img" aria-label=${gettext("Answering")}></span>`;
  }
  const unread = entries.some(({ id, unread }) => unread && id !== router.view?.id);
  if (unread) return html`<span class="unread-dot" role="img" aria-label=${gettext("Unread")} title=${gettext("Unread")}></span>`;
  const [wakes] = entries.flatMap((entry) => entry.wakes_at ?? []).sort();
  const label = wakes && fill(gettext("Sleeping until %(time)s."), { time: new Date(wakes).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) });
  return label && html`<span class="sleeping-dot" role="img" aria-label=${label} title=${label}></span>`;
}

export const ShowMore = ({ project = null }) => html`
  <button class="quiet" onClick=${() => threadList.showMore(project)}>${gettext("Show more")}</button>
`;

export function ProjectRows({ project, empty = gettext("No chats yet.") }) {
  const current = useWatch(router).view?.id;
  const { entries, loaded, more } = useWatch(threadList).listing(project);
  useLayoutEffect(() => threadList.follow(project), [project]);
  return html`
    ${entries.map((entry) => html`<${ThreadRow} key=${entry.id} entry=${entry} current=${entry.id === current} />`)}
    ${!loaded && html`<${Problem} text=${threadList.problem} />`}
    ${loaded && entries.length === 0 && html`<p class="empty">${empty}</p>`}
    ${more && html`<${ShowMore} project=${project} />`}
  `;
}
