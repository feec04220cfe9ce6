import { request, threadPath } from "../base/api.js";
import { timezone } from "../base/config.js";
import { newId } from "./outbox.js";

const NOT_FOUND = 404;

/** By project (null for none), the last attempt that failed after it had made its thread. */
const unfinished = new Map();

/**
 * Makes a thread and gives it its first prompt, and resolves to the thread's id once the server has both.
 * Another attempt uses the same thread, and the same `client_id` for the same words, in case only the reply was lost.
 */
export async function startThread({ project, agent, model, choice, text, mentions, attachments }) {
  const before = unfinished.get(project);
  const thread = before?.thread ?? (await request("POST", "threads/", { project, agent, model })).id;
  const id = before?.text === text ? before.id : newId();
  try {
    if (before && (before.agent !== agent || before.model !== model)) await request("PATCH", threadPath(thread), { agent, model });
    unfinished.set(project, { thread, agent, model, text, id });
    await request("POST", threadPath(thread, "messages/"), {
      text,
      ...choice,
      client_id: id,
      timezone: timezone(),
      mentions: mentions.map((mention) => mention.thread),
      attachments: attachments.map((attachment) => attachment.id),
    });
  } catch (error) {
    if (error.status === NOT_FOUND) unfinished.delete(project);
    throw error;
  }
  unfinished.delete(project);
  return thread;
}
