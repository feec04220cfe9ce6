import { inbox, router, threadList } from "../app/tab.js";
import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useWatch } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { toast } from "../ui/toast.js";

const setMarks = async (id, marks) => threadList.hint(id, await request("PATCH", threadPath(id, "marks/"), marks));

/** A menu's entries for pinning, archiving, muting and marking as unread. They change only this person's list. */
export function MarkButtons({ id }) {
  const { pinned = false, archived = false, unread = false } = useWatch(threadList).get(id) ?? {};
  const muted = useWatch(inbox).state.muted.includes(id);
  const toggleMute = () => request(muted ? "DELETE" : "POST", threadPath(id, "mute/")).then(() => inbox.refresh());

  async function archive() {
    await setMarks(id, { archived: true, pinned: false });
    toast(gettext("Chat archived"), { action: { label: gettext("Undo"), run: () => setMarks(id, { archived: false, pinned }) } });
  }

  function markUnread() {
    // A thread on screen would be read again at once.
    if (router.view?.id === id) router.go(null);
    return setMarks(id, { unread: true });
  }

  const button = (icon, label, work) => html`
    <button onClick=${() => work().catch((error) => toast(error.message))}><${Icon} name=${icon} />${label}</button>
  `;
  return [
    button("pin", pinned ? gettext("Unpin") : gettext("Pin"), () => setMarks(id, { pinned: !pinned, archived: false })),
    archived
      ? button("archive", gettext("Unarchive"), () => setMarks(id, { archived: false }))
      : button("archive", gettext("Archive"), archive),
    unread
      ? button("check", gettext("Mark as read"), () => setMarks(id, { unread: false }))
      : button("current", gettext("Mark as unread"), markUnread),
    button("bell", muted ? gettext("Unmute") : gettext("Mute"), toggleMute),
  ];
}
