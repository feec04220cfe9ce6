import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { toast } from "../ui/toast.js";
import { toastFailure } from "../ui/toast-failure.js";

/** Copies a thread, whole or through one message, and opens the copy. */
export const fork = (router, thread, through = null) =>
  toastFailure(async () => {
    const copy = await request("POST", threadPath(thread, "fork/"), { through, any_branch: true });
    router.go(copy.id);
    toast(gettext("This is your own copy of the chat."));
  });
