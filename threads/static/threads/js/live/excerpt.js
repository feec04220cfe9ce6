import { request, threadPath } from "../api.js";

const PAGE = 30;

/** A stretch of the active branch that starts at a position, as `{messages, earlier}`. */
export async function readExcerpt(thread, position) {
  // A page is filled from its end and stops early if it is large, so it may not reach back far enough at first.
  for (let before = position + PAGE; ; ) {
    const { results } = await request("GET", threadPath(thread, `messages/?before=${before}&limit=${before - position}`));
    if (!(results[0]?.position > position)) return { messages: results, earlier: results[0]?.position || null };
    before = results[0].position;
  }
}
