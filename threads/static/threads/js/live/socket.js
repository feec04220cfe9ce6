import { Observable } from "../base/observable.js";

/** @import { ClientFrame, SocketEvents } from "../types.js" */

const SIGNED_OUT = 4401;
const PING_EVERY_MS = 10_000;

/** Milliseconds to wait before another attempt, spread out so that tabs don't all return at once. */
export const backoff = (failures) => Math.min(250 * 2 ** failures, 8000) * (0.75 + Math.random() / 2);

/**
 * The tab's one WebSocket, which reconnects by itself. It emits `connected`, `frame`, `lost` and `signedOut`.
 * It buffers nothing: whoever needs a frame to arrive sends it again on `connected`.
 */
export class Socket extends Observable {
  /** @type {"connecting" | "open" | "lost"} */
  status = "connecting";
  /** The open threads whose feeds say that the server's disk is full. */
  stalled = new Set();
  #url;
  /** @type {WebSocket | null} */
  #link = null;
  #events = new EventTarget();
  #failures = 0;
  #silent = false;
  #pulse;
  #retry;

  constructor(url) {
    super();
    this.#url = url;
    addEventListener("online", () => this.connect());
  }

  /**
   * Listens until the result is called.
   * @template {keyof SocketEvents} Type
   * @param {Type} type
   * @param {(detail: SocketEvents[Type]) => unknown} listener
   */
  on(type, listener) {
    const hear = (event) => listener(event.detail);
    this.#events.addEventListener(type, hear);
    return () => this.#events.removeEventListener(type, hear);
  }

  /** @param {ClientFrame} frame */
  send(frame) {
    if (frame.type === "open" || frame.type === "close") this.#stall(frame.thread, false);
    if (this.#link?.readyState === WebSocket.OPEN) this.#link.send(JSON.stringify(frame));
  }

  connect() {
    if (this.#link) return;
    clearTimeout(this.#retry);
    this.#silent = false;
    this.#pulse = setInterval(() => this.#checkPulse(), PING_EVERY_MS);
    this.#link = new WebSocket(this.#url);
    this.#link.onopen = () => {
      this.#silent = false;
      this.#become("open");
      this.#emit("connected");
    };
    this.#link.onmessage = ({ data }) => {
      this.#silent = false;
      this.#failures = 0;
      const frame = JSON.parse(data);
      if (frame.type === "disk") this.#stall(frame.thread, frame.full);
      this.#emit("frame", frame);
    };
    this.#link.onclose = ({ code }) => (code === SIGNED_OUT ? this.#emit("signedOut") : this.#abandon(code));
  }

  /** A half-open link never closes by itself, so one that leaves a ping unanswered is given up. */
  #checkPulse() {
    if (this.#silent) return this.#abandon();
    this.#silent = true;
    this.send({ type: "ping" });
  }

  #abandon(code) {
    const wasOpen = this.status === "open";
    clearInterval(this.#pulse);
    this.#link.onopen = this.#link.onmessage = this.#link.onclose = null;
    this.#link.close();
    this.#link = null;
    this.#become("lost");
    this.#emit("lost", { failures: this.#failures, code: wasOpen ? code : undefined });
    this.#retry = setTimeout(() => this.connect(), backoff(this.#failures++));
  }

  #stall(thread, full) {
    if (full ? this.stalled.add(thread) : this.stalled.delete(thread)) this.changed();
  }

  #become(status) {
    this.status = status;
    this.changed();
  }

  #emit(type, detail) {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
