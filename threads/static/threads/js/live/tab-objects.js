/** The long-lived objects that any thread on screen needs, in our page or a host's. None holds the state of a stream: views do. */
import { signInAgain, signsOut } from "../base/api.js";
import { config } from "../base/config.js";
import { AgentList } from "./agent-list.js";
import { DraftFiles } from "./draft-files.js";
import { DraftMentions } from "./draft-mentions.js";
import { Drafts } from "./drafts.js";
import { Feeds } from "./feeds.js";
import { Outbox } from "./outbox.js";
import { Presence } from "./presence.js";
import { Socket } from "./socket.js";

export const { username } = config;
export const socket = new Socket(`${location.origin.replace(/^http/, "ws")}${config.base}ws/`);
export const feeds = new Feeds(socket);
export const outbox = new Outbox(socket, username);
export const agentList = new AgentList(socket);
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

socket.on("signedOut", signInAgain);
