/** A thread's state as a pure function of its frames. What a frame doesn't touch keeps its identity. */

/** @import { MessagePage, Snapshot, TextPart, ThreadEvent, ThreadMessage, ThreadState } from "../types.js" */

/** @type {Readonly<ThreadState>} */
export const UNLOADED = Object.freeze({
  seq: null,
  title: "",
  preview: "",
  status: "idle",
  notice: "",
  agent: null,
  parent: null,
  plan: [],
  question: null,
  context: null,
  compaction: null,
  linked: false,
  members: [],
  ratings: {},
  messages: [],
  earlier: null,
});

/**
 * @param {ThreadState} state
 * @param {Snapshot | ThreadEvent} frame
 * @returns {ThreadState}
 */
export function reduce(state, { type, thread, seq, ...fields }) {
  if (type === "snapshot") return { ...UNLOADED, ...fields, seq };
  /** @type {(state: ThreadState, fields: any) => Partial<ThreadState>} */
  const change = CHANGES[type];
  return { ...state, ...change?.(state, fields), seq };
}

/**
 * Puts a page of older messages before those that are held.
 * @template {MessagePage} T
 * @param {T} state
 * @param {{results: ThreadMessage[], next: unknown}} page
 * @returns {T}
 */
export function withEarlier(state, { results, next }) {
  const held = new Set(state.messages.map((message) => message.id));
  const older = results.filter((message) => message.position !== null && !held.has(message.id));
  const earlier = next ? (older[0]?.position ?? null) : null;
  return { ...state, messages: [...older, ...state.messages], earlier };
}

/** @type {{[Type in ThreadEvent["type"]]?: (state: ThreadState, fields: Extract<ThreadEvent, {type: Type}>) => Partial<ThreadState>}} */
const CHANGES = {
  "thread.updated": (_, fields) => fields,
  "plan.updated": (_, { plan }) => ({ plan }),
  "message.removed": ({ messages }, { id }) => ({ messages: messages.filter((message) => message.id !== id) }),

  "message.saved": ({ messages, earlier }, { message }) => {
    if (earlier !== null && message.position !== null && message.position < earlier) return {};
    const index = messages.findLastIndex(({ id }) => id === message.id);
    return { messages: (index < 0 ? [...messages, message] : messages.with(index, message)).sort(byPlace) };
  },

  "message.delta": ({ messages }, { id, part, kind, text }) => {
    const index = messages.findLastIndex((message) => message.id === id);
    if (index < 0) return {};
    const parts = [...messages[index].parts];
    const before = /** @type {TextPart | undefined} */ (parts[part]);
    parts[part] = { type: kind, text: (before?.text ?? "") + text };
    const whole = messages[index].text + (kind === "text" ? text : "");
    return { messages: messages.with(index, { ...messages[index], parts, text: whole }) };
  },
};

// Sorting is stable, so queued prompts stay last in their order of arrival.
const place = (message) => message.position ?? Number.MAX_SAFE_INTEGER;
const byPlace = (a, b) => place(a) - place(b);
