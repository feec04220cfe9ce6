import { projectUrl } from "../base/urls.js";
import { mentionOf } from "../ui/thread-link.js";
import { draftMentions, projectList, router } from "./tab.js";

/**
 * Opens a new chat whose first prompt will bring in the thread's summary, in place of one that was left unsent.
 * It is in the thread's project, if this person may start chats there.
 */
export function startFromSummary(thread) {
  const role = projectList.get(thread.project)?.role;
  const project = role && role !== "viewer" ? thread.project : null;
  for (const mention of draftMentions.of(project)) if (mention.origin) draftMentions.remove(project, mention.thread);
  draftMentions.add(project, { ...mentionOf(thread), origin: true });
  if (project) router.visit(projectUrl(project));
  else router.go(null);
}
