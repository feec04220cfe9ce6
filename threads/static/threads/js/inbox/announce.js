/** Raises browser notifications for new items. The thread list raises those about a thread's own turns. */
import { request } from "../base/api.js";

/** @type {Map<number, string>} */
const told = new Map();
/** The server’s clock may be behind ours. */
const SKEW_MS = 60_000;

/** @param {(text: string, tag: string) => void} notify */
export async function announceItems(notify, hiddenAt) {
  const page = await request("GET", "inbox/?limit=10").catch(() => null);
  for (const { id, kind, question, headline, created_at } of page?.results ?? []) {
    const ours = ["mention", "shared", "notice"].includes(kind) || question?.approvers;
    if (!ours || told.get(id) === created_at || Date.parse(created_at) < hiddenAt - SKEW_MS) continue;
    told.set(id, created_at);
    notify(headline, `inbox/${id}`);
  }
}
