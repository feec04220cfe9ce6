/** The long-lived objects of our own page, wired together. */
import { Inbox } from "../live/inbox.js";
import { ProjectList } from "../live/project-list.js";
import { keepRead } from "../live/read-marks.js";
import { feeds, socket } from "../live/tab-objects.js";
import { ThreadList } from "../live/thread-list.js";
import { ViewCache } from "../live/view-cache.js";
import { Router } from "./router.js";

export * from "../live/tab-objects.js";
export const router = new Router(new ViewCache(feeds));
export const threadList = new ThreadList(socket);
export const projectList = new ProjectList(socket);
export const inbox = new Inbox(socket);

keepRead(socket, router, threadList);
// A thread can have news in the inbox and no unread mark, as when it was just shared.
function readNews() {
  if (!document.hidden && inbox.state.news.includes(router.view?.id)) socket.send({ type: "read", thread: router.view.id });
}
router.watch(readNews);
inbox.watch(readNews);
// A thread that is on screen as gone comes back when it is restored, or shared again.
socket.on("frame", ({ type, thread }) => {
  if (type === "sidebar.updated" && router.view?.id === thread && router.view.phase === "gone") router.go(thread);
});
// A browser hides why a handshake was refused. A request finds out whether the person is signed out.
socket.on("lost", ({ failures }) => failures > 0 && threadList.refresh());
