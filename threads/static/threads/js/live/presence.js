import { config } from "../base/config.js";
import { Observable } from "../base/observable.js";

/** @import { Socket } from "./socket.js" */
/** @import { PresenceFrame } from "../types.js" */

/** The server forgets a typist after six seconds. */
const TYPING_EVERY_MS = 3000;

/** Who else is in the open threads. Each server process sends the roster of its own people. */
export class Presence extends Observable {
  /** @type {Socket} */
  #socket;
  /** By thread, then by process. */
  #rosters = new Map();
  #typing = null;

  /** @param {Socket} socket */
  constructor(socket) {
    super();
    this.#socket = socket;
    socket.on("frame", (frame) => frame.type === "presence" && this.#take(frame));
    socket.on("lost", () => {
      for (const [thread, rosters] of this.#rosters) for (const source of rosters.keys()) this.#forget(thread, source);
    });
  }

  /** The other people who are `"here"` or `"typing"`. */
  others(thread, state) {
    const names = [...(this.#rosters.get(thread)?.values() ?? [])].flatMap((roster) => roster[state]);
    return [...new Set(names)].filter((name) => name !== config.username).sort();
  }

  report(thread, state) {
    this.#typing = state === "typing" ? { thread, since: performance.now() } : null;
    this.#socket.send({ type: "presence", thread, state });
  }

  /** Takes the draft after each keystroke, and reports only some of them. */
  typed(thread, text) {
    const typing = this.#typing?.thread === thread;
    if (!text) typing && this.report(thread, "here");
    else if (!typing || performance.now() - this.#typing.since > TYPING_EVERY_MS) this.report(thread, "typing");
  }

  /** @param {PresenceFrame} frame */
  #take({ thread, source, here, typing, seconds }) {
    this.#forget(thread, source);
    if (here.length === 0) return;
    const expiry = setTimeout(() => this.#forget(thread, source), seconds * 1000);
    if (!this.#rosters.has(thread)) this.#rosters.set(thread, new Map());
    this.#rosters.get(thread).set(source, { here, typing, expiry });
  }

  #forget(thread, source) {
    const rosters = this.#rosters.get(thread);
    clearTimeout(rosters?.get(source)?.expiry);
    rosters?.delete(source);
    if (rosters?.size === 0) this.#rosters.delete(thread);
    this.changed();
  }
}
