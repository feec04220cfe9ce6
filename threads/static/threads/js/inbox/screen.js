import { askToNotify, canAskToNotify } from "../app/notifications.js";
import { inbox } from "../app/tab.js";
import { useTitle } from "../app/use-title.js";
import { request } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useRef, useState, useWatch } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";
import { Problem } from "../ui/problem.js";
import { toastFailure } from "../ui/toast-failure.js";
import { Item } from "./item.js";

const PAGE = 30;

/** What waits for the person, newest first. */
export function InboxScreen({ drawerButton }) {
  const { state } = useWatch(inbox);
  const [pages, setPages] = useState(1);
  const { items, more, problem } = useItems(state, pages);
  const heading = useRef(null);
  useTitle(gettext("Inbox"));

  /** The item that had the focus is about to go. */
  function done() {
    heading.current?.focus();
    inbox.refresh();
  }

  const change = (method, path, body) => toastFailure(() => request(method, path, body).then(() => inbox.refresh()));
  return html`
    <header class="bar">
      ${drawerButton}
      <h1 ref=${heading} tabindex="-1" class="inbox-heading">${gettext("Inbox")}</h1>
      <${Menu} label=${gettext("Inbox options")}>
        <button onClick=${() => change("DELETE", "inbox/")}><${Icon} name="check" />${gettext("Dismiss all that needs no answer")}</button>
        ${state.mail !== null &&
        html`<button onClick=${() => change("PATCH", "inbox/state/", { mail: !state.mail })}>
          <${Icon} name="mention" />${state.mail ? gettext("Turn off mail") : gettext("Turn on mail")}
        </button>`}
        ${canAskToNotify() && html`<button onClick=${askToNotify}><${Icon} name="bell" />${gettext("Turn on notifications")}</button>`}
      <//>
    </header>
    <div class="inbox">
      <div class="column">
        <${Problem} text=${problem} />
        ${items?.length === 0 && html`<p class="muted nothing">${gettext("Nothing waits for you.")}</p>`}
        ${items?.map((item) => html`<${Item} key=${item.id} item=${item} onDone=${done} />`)}
        ${more && html`<button onClick=${() => setPages(pages + 1)}>${gettext("Show more")}</button>`}
      </div>
    </div>
  `;
}

/** Fetches the first `pages` again whenever `state` is new. What a visible tab shows is seen, and so not mailed. */
function useItems(state, pages) {
  const [found, setFound] = useState({ items: null, more: false, problem: null });
  useEffect(() => {
    let current = true;
    async function load() {
      const items = [];
      let query = `?limit=${PAGE}`;
      for (let fetched = 0; query && fetched < pages; fetched++) {
        const { results, next } = await request("GET", `inbox/${query}`);
        if (!current) return;
        items.push(...results);
        query = next && new URL(next).search;
        if (state.mail && results.length > 0 && !document.hidden) await request("POST", "inbox/seen/", { ids: results.map(({ id }) => id) });
      }
      if (current) setFound({ items, more: Boolean(query), problem: null });
    }
    load().catch((error) => current && setFound((before) => ({ ...before, problem: error.message })));
    return () => (current = false);
  }, [state, pages]);
  return found;
}
