import { timezone } from "../base/config.js";
import { gettext } from "../base/i18n.js";
import { Observable } from "../base/observable.js";

/** @import { Socket } from "./socket.js" */
/** @import { ClientFrame, PendingPrompt, ServerFrame } from "../types.js" */

const MAX_FRAME_BYTES = 4 * 1024 * 1024;
const TOO_BIG = 1009;
// Daphne by itself drops the link at a frame over this size, without a code.
const DOUBTFUL_BYTES = 1024 * 1024;

const sizeOf = (value) => new Blob([JSON.stringify(value)]).size;
const tooLongToSend = () => gettext("This message is too long to send.");

// crypto.randomUUID is missing on plain HTTP.
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Prompts and notes that their thread doesn't show yet.
 * They outlive a lost link and a reload, and the server knows a repeat by its `client_id`, so each counts once.
 */
export class Outbox extends Observable {
  /** @type {Socket} */
  #socket;
  #key;
  /** @type {Map<string, PendingPrompt>} */
  #prompts;

  /**
   * @param {Socket} socket
   * @param {string} username
   */
  constructor(socket, username) {
    super();
    this.#socket = socket;
    this.#key = `agentsite.outbox.${username}`;
    this.#prompts = new Map(this.#restore().map((prompt) => [prompt.id, prompt]));
    socket.on("connected", () => {
      for (const prompt of this.#unstored()) if (!prompt.refusal) this.send({ ...prompt, repeated: true });
    });
    socket.on("lost", ({ code }) => code && this.#refuseOversized(code));
    socket.on("frame", (frame) => this.#receive(frame));
  }

  get(id) {
    return this.#prompts.get(id);
  }

  pending(thread) {
    return [...this.#prompts.values()].filter((prompt) => prompt.thread === thread);
  }

  /** @param {Partial<PendingPrompt>} prompt */
  send({ thread, text, mentions = [], attachments = [], ifBusy, choice, note, id = newId(), repeated = false }) {
    const mentioned = mentions.map((mention) => mention.thread);
    /** @type {ClientFrame} */
    const frame = { type: note ? "note" : "prompt", thread, text, mentions: mentioned, client_id: id, ref: id };
    if (!note) Object.assign(frame, { if_busy: ifBusy, timezone: timezone() }, choice);
    if (attachments.length > 0) frame.attachments = attachments.map((attachment) => attachment.id);
    // The server would close the socket on such a frame, and again after each reconnect.
    const tooLong = sizeOf(frame) > MAX_FRAME_BYTES;
    const refusal = tooLong ? tooLongToSend() : undefined;
    this.#keep({ id, thread, text, mentions, attachments, ifBusy, choice, note, repeated, refusal });
    if (!tooLong) this.#socket.send(frame);
  }

  remove(id) {
    if (this.#prompts.delete(id)) this.#save();
  }

  /** @param {ServerFrame} frame */
  #receive(frame) {
    const prompt = this.#prompts.get(frame.ref);
    if (prompt && frame.type === "error") this.#keep({ ...prompt, refusal: frame.detail || frame.code });
    if (prompt && frame.type === "ack") this.#confirm(prompt);
    if (frame.type === "message.added" || frame.type === "message.saved") this.remove(frame.message.client_id);
    if (frame.type === "snapshot") {
      const shown = new Set(frame.messages.map((message) => message.client_id));
      for (const { id, stored } of this.pending(frame.thread)) if (stored || shown.has(id)) this.remove(id);
    }
  }

  /** A stored prompt stays until its event comes, so that it doesn't blink. A repeat may bring no event. */
  #confirm(prompt) {
    if (prompt.repeated) this.remove(prompt.id);
    else this.#keep({ ...prompt, stored: true });
  }

  /** A server or a proxy may take less than the site does. The largest prompt on its way is the one it refused. */
  #refuseOversized(code) {
    const underWay = this.#unstored().filter((prompt) => !prompt.refusal);
    const [largest] = underWay.sort((a, b) => sizeOf(b) - sizeOf(a));
    if (largest && (code === TOO_BIG || (largest.repeated && sizeOf(largest) > DOUBTFUL_BYTES))) {
      this.#keep({ ...largest, refusal: tooLongToSend() });
    }
  }

  #unstored() {
    return [...this.#prompts.values()].filter((prompt) => !prompt.stored);
  }

  /** @param {PendingPrompt} prompt */
  #keep(prompt) {
    this.#prompts.set(prompt.id, prompt);
    this.#save();
  }

  #save() {
    this.changed();
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(this.#unstored()));
    } catch {
      // Storage is full or switched off; the prompts still live as long as the page.
    }
  }

  #restore() {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key)) ?? [];
    } catch {
      return [];
    }
  }
}
