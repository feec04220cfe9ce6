/** @import { View } from "./view.js" */
/** @import { Socket } from "./socket.js" */

/**
 * Routes a thread's frames to its views. The server holds one lease per socket and thread, so `close` goes
 * out only when the last view has left, and a view that has left can do nothing to those that remain.
 */
export class Feeds {
  /** @type {Socket} */
  #socket;
  /** @type {Map<string, Set<View>>} */
  #views = new Map();

  /** @param {Socket} socket */
  constructor(socket) {
    this.#socket = socket;
    socket.on("connected", () => {
      for (const thread of this.#views.keys()) this.#open(thread);
    });
    socket.on("frame", (frame) => {
      for (const view of [...(this.#views.get(frame.thread) ?? [])]) view.receive(frame);
    });
  }

  /** @param {View} view */
  attach(view) {
    if (!this.#views.has(view.id)) this.#views.set(view.id, new Set());
    this.#views.get(view.id).add(view);
    this.#open(view.id);
  }

  /** @param {View} view */
  reopen(view) {
    if (this.#views.get(view.id)?.has(view)) this.#open(view.id);
  }

  /** @param {View} view */
  detach(view) {
    const views = this.#views.get(view.id);
    if (!views?.delete(view) || views.size > 0) return;
    this.#views.delete(view.id);
    this.#socket.send({ type: "close", thread: view.id });
  }

  /** Resumes from the view that is furthest behind; one without a cursor needs a snapshot. */
  #open(thread) {
    const cursors = [...this.#views.get(thread)].map((view) => view.cursor);
    const after = cursors.includes(null) ? undefined : Math.min(...cursors);
    this.#socket.send({ type: "open", thread, after, lean: true, ref: OPEN_REF });
  }
}

/** Tells the refusal of an `open` from that of any other frame. */
export const OPEN_REF = "open";
