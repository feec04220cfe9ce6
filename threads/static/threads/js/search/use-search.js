import { request } from "../base/api.js";
import { useLayoutEffect, useState } from "../base/preact.js";

/** @import { SearchResult } from "../types.js" */
/** @typedef {{words: string, results: SearchResult[], next?: string | null, problem?: string}} Answer */

const PAUSE_MS = 150;

const search = (words) => request("GET", `threads/?${new URLSearchParams({ search: words, limit: "20" })}`);

/** The threads that match, as the person types. While it is `searching`, the results are those of the words before. */
export function useSearch(words) {
  const [answer, setAnswer] = useState(/** @type {Answer} */ ({ words: "", results: [] }));
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    if (!words) return setAnswer({ words, results: [] });
    let wanted = true;
    const timer = setTimeout(async () => {
      const page = await search(words).catch((error) => ({ results: [], problem: error.message }));
      if (wanted) setAnswer({ words, ...page });
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [words, attempt]);

  async function showMore() {
    const page = await request("GET", `threads/${new URL(answer.next).search}`).catch((error) => ({ results: [], problem: error.message }));
    const fresh = page.results.filter(({ id }) => !answer.results.some((held) => held.id === id));
    setAnswer((now) => (now === answer ? { ...answer, ...page, results: [...answer.results, ...fresh] } : now));
  }

  return { ...answer, searching: answer.words !== words, showMore, retry: () => setAttempt(attempt + 1) };
}
