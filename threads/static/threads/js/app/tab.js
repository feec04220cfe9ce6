/** The long-lived objects of this tab, wired together. None of them holds the state of a stream: views do. */
import { signInAgain, signsOut } from "../base/api.js";
import { config } from "../base/config.js";
import { AgentList } from "../live/agent-list.js";
import { DraftFiles } from "../live/draft-files.js";
import { DraftMentions } from "../live/draft-mentions.js";
import { Drafts } from "../live/drafts.js";
import { Feeds } from "../live/feeds.js";
import { Outbox } from "../live/outbox.js";
import { Presence } from "../live/presence.js";
import { ProjectList } from "../live/project-list.js";
import { keepRead } from "../live/read-marks.js";
import { Socket } from "../live/socket.js";
import { ThreadList } from "../live/thread-list.js";
import { ViewCache } from "../live/view-cache.js";
import { Router } from "./router.js";

export const { username } = config;
export const socket = new Socket(`${location.origin.replace(/^http/, "ws")}${config.base}ws/`);
export const feeds = new Feeds(socket);
export const router = new Router(new ViewCache(feeds));
export const outbox = new Outbox(socket, username);
export const agentList = new AgentList(socket);
export const threadList = new ThreadList(socket);
export const projectList = new ProjectList(socket);
export const presence = new Presence(socket);

/** What is typed but not sent, by thread or project (null for a new chat). Evicting a view doesn't lose it. */
export const drafts = new Drafts(username, "text");
const mentioned = new Drafts(username, "mentions");
/** By thread, the steps of the plan that this person has put away. */
export const dismissedPlans = new Drafts(username, "plan");
export const draftFiles = new DraftFiles();
export const draftMentions = new DraftMentions(mentioned);
addEventListener("submit", (event) => {
  if (signsOut(event)) for (const part of [drafts, mentioned, dismissedPlans]) part.clear();
});

keepRead(socket, router, threadList);
// A thread that is on screen as gone comes back when it is restored, or shared again.
socket.on("frame", ({ type, thread }) => {
  if (type === "sidebar.updated" && router.view?.id === thread && router.view.phase === "gone") router.go(thread);
});
socket.on("signedOut", signInAgain);
// A browser hides why a handshake was refused. A request finds out whether the person is signed out.
socket.on("lost", ({ failures }) => failures > 0 && threadList.refresh());
