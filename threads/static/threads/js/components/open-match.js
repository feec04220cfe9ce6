import { request, threadPath } from "../api.js";
import { gettext } from "../i18n.js";
import { router } from "../tab.js";
import { toast } from "./toast.js";
import { search } from "./use-search.js";

/** Opens a search result at its message. */
export async function openMatch({ id, match }, words) {
  router.go(id);
  const { view } = router;
  if (!match?.message) return;
  try {
    if ((await view.reveal(match)) || view.phase === "gone") return;
  } catch (error) {
    return void toast(error.message);
  }

  // Everybody in the thread sees the same branch, so looking for something never switches it unasked.
  async function switchBranch() {
    const { seq } = await request("POST", threadPath(id, "branch/"), { message: match.message });
    router.go(id);
    const [{ results }] = await Promise.all([search(words), router.view.reached(seq)]);
    await router.view.reveal(results.find((result) => result.id === id)?.match ?? match);
  }
  const action = view.role !== "viewer" && { label: gettext("Switch to it"), run: switchBranch };
  toast(gettext("The match is in another version of this chat."), { action });
}
