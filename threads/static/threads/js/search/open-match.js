import { router } from "../app/tab.js";
import { toastFailure } from "../ui/toast-failure.js";

/** @import { SearchResult } from "../types.js" */

/**
 * Opens a search result at its message, from where the person can step to the chat's other matches.
 * @param {Partial<SearchResult>} result
 * @param {string} words
 */
export async function openMatch({ id, match }, words) {
  router.go(id);
  const { view } = router;
  view.setSearch(match ? { words, message: match.message } : null);
  if (match?.message) await toastFailure(() => view.reveal(match));
}
