/** Tells the person when a thread that they can't see ends its answer, asks, or refuses their prompt. */
import { request, threadPath } from "../base/api.js";
import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { nameOf } from "../ui/thread-link.js";
import { toast } from "../ui/toast.js";
import { inbox, outbox, router, socket, threadList } from "./tab.js";

export const canAskToNotify = () => window.Notification?.permission === "default";

/** Browsers only ask in answer to a click or a key. */
export async function askToNotify() {
  const granted = (await Notification.requestPermission()) === "granted";
  toast(granted ? gettext("Notifications are on.") : gettext("Notifications are off. Your browser’s site settings can allow them."));
}

export function startNotifications() {
  const known = new Map();
  function note(entry) {
    const before = known.get(entry.id);
    if (before?.seq > entry.seq) return;
    known.set(entry.id, entry);
    if (!before || before.status === entry.status || inbox.state.muted.includes(entry.id)) return;
    if (entry.question && !entry.question.approvers) announce(entry, gettext("“%(name)s” needs your answer"));
    if (entry.status === "idle") announceEnd(entry);
  }

  async function announceEnd(entry) {
    if (router.view?.id === entry.id && !notifies()) return;
    const template = await endingOf(entry.id);
    if (known.get(entry.id).status === "idle") announce(entry, template);
  }

  /** @param {{ref?: string}} frame */
  function noteRefusal({ ref }) {
    const entry = threadList.get(outbox.get(ref)?.thread);
    if (entry) announce(entry, gettext("Your message to “%(name)s” was not sent"));
  }

  // The list also learns what a lost hint said, but tells of it in an animation frame, which a hidden tab never has.
  threadList.watch(() => threadList.entries.forEach(note));
  socket.on("frame", (frame) => frame.type === "sidebar.updated" && note(frame.entry));
  socket.on("frame", (frame) => frame.type === "error" && noteRefusal(frame));

  let hiddenAt = Date.now();
  document.addEventListener("visibilitychange", () => (hiddenAt = Date.now()));
  socket.on("frame", async ({ type }) => {
    if (type !== "inbox.changed" || !notifies()) return;
    const { announceItems } = await import("../inbox/announce.js");
    announceItems((text, tag) => notify(text, tag, () => router.visit(`${config.base}inbox/`)), hiddenAt);
  });
}

const ENDINGS = {
  complete: gettext("“%(name)s” has finished"),
  failed: gettext("The answer in “%(name)s” failed"),
  cancelled: gettext("The answer in “%(name)s” was stopped"),
  interrupted: gettext("The answer in “%(name)s” was interrupted"),
};

/** A thread is idle however its answer ended; only the message tells. */
async function endingOf(thread) {
  const page = await request("GET", threadPath(thread, "messages/?limit=1")).catch(() => null);
  const answer = page?.results.findLast(({ role }) => role === "assistant");
  if (answer?.ending) return gettext("The answer in “%(name)s” was cut short");
  return ENDINGS[answer?.status] ?? gettext("“%(name)s” is no longer answering");
}

const notifies = () => document.hidden && window.Notification?.permission === "granted";

function announce(entry, template) {
  const text = fill(template, { name: nameOf(entry) });
  const open = () => router.go(entry.id);
  if (router.view?.id !== entry.id) toast(text, { key: entry.id, action: { label: gettext("Open"), run: open } });
  if (notifies()) notify(text, `${entry.id}/${entry.seq}`, open);
}

function notify(text, tag, open) {
  try {
    // The tag makes one notification of those that several tabs raise.
    const notification = new Notification("agentsite", { body: text, tag });
    notification.onclick = () => {
      window.focus();
      open();
      notification.close();
    };
  } catch {
    // Phones allow them only from a service worker.
  }
}
