import { request, threadPath } from "../base/api.js";
import { withText } from "./thread-state.js";

/** @import { Excerpt } from "../types.js" */

const PAGE = 30;

/** A page of the branch that ends in `leaf`, or without one of the active branch. */
export async function readPage(thread, leaf, query) {
  const path = leaf ? `branch/?message=${leaf}&` : "messages/?";
  const page = await request("GET", threadPath(thread, path + new URLSearchParams({ ...query, lean: true })));
  return { ...page, results: page.results.map(withText) };
}

/** Where a message lies, or another `version` of it: `{message, position, leaf}`. The active branch has no `leaf`. */
export const locate = (thread, query) => request("GET", threadPath(thread, `branch/?${new URLSearchParams({ ...query, limit: 1, lean: true })}`));

/**
 * A stretch of a branch that starts at a position, or near its end earlier.
 * @returns {Promise<Excerpt>}
 */
export async function readExcerpt(thread, position, leaf = null) {
  // A page is filled from its end and stops early if it is large, so it may not reach back far enough at first.
  for (let before = position + PAGE; ; ) {
    const { results } = await readPage(thread, leaf, { before, limit: before - position });
    if (!(results[0]?.position > position)) return { messages: results, earlier: results[0]?.position || null, leaf };
    before = results[0].position;
  }
}
