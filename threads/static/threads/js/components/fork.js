import { request, threadPath } from "../api.js";
import { gettext } from "../i18n.js";
import { router } from "../tab.js";
import { toastFailure } from "./toast-failure.js";
import { toast } from "./toast.js";

/** Copies a thread, whole or through one message, and opens the copy. */
export const fork = (thread, through = null) =>
  toastFailure(async () => {
    const copy = await request("POST", threadPath(thread, "fork/"), { through, any_branch: true });
    router.go(copy.id);
    toast(gettext("This is your own copy of the chat."));
  });
