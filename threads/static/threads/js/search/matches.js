import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { IconButton } from "../ui/icon.js";
import { toastFailure } from "../ui/toast-failure.js";

/** @import { View } from "../live/view.js" */

/**
 * Steps through a chat's matches of the search that opened it. They are listed from the latest back.
 * @param {{view: View}} props
 */
export function Matches({ view }) {
  const { words, message } = view.search;
  const [{ results, count, next }, setList] = useState({ results: [], count: 0, next: null });
  const read = (query) => request("GET", threadPath(view.id, `matches/${query}`));
  useEffect(() => void toastFailure(async () => setList(await read(`?${new URLSearchParams({ search: words, limit: "20" })}`))), []);
  const at = results.findIndex((match) => match.message === message);
  if (count < (at < 0 ? 1 : 2)) return null;

  const go = (to) =>
    toastFailure(async () => {
      let known = results;
      if (to === known.length) {
        const page = await read(new URL(next).search);
        known = [...known, ...page.results];
        setList({ ...page, results: known });
      }
      if (known[to] && (await view.reveal(known[to])) && view.search) view.setSearch({ words, message: known[to].message });
    });
  const place = at < 0 ? gettext("Matches: %(count)s") : gettext("Match %(number)s of %(count)s");
  return html`
    <div class="matches column" role="search" aria-label=${gettext("Matches in this chat")}>
      <bdi class="clipped">${words}</bdi>
      <span role="status">${fill(place, { number: count - at, count })}</span>
      <${IconButton} icon="previous" label=${gettext("Earlier match")} disabled=${at === results.length - 1 && !next} onClick=${() => go(at + 1)} />
      <${IconButton} icon="next" label=${gettext("Later match")} disabled=${at < 1} onClick=${() => go(at - 1)} />
      <${IconButton} icon="close" label=${gettext("Close the matches")} onClick=${() => view.setSearch(null)} />
    </div>
  `;
}
