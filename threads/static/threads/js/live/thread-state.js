/** A thread's state as a pure function of its frames. What a frame doesn't touch keeps its identity. */

/** @import { MessageChange, MessagePage, Snapshot, TextPart, ThreadEvent, ThreadMessage, ThreadState } from "../types.js" */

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
  if (type === "snapshot") return { ...UNLOADED, ...fields, messages: /** @type {Snapshot} */ (fields).messages.map(withText), seq };
  /** @type {(state: ThreadState, fields: any) => Partial<ThreadState>} */
  const change = CHANGES[type];
  return { ...state, ...change?.(state, fields), seq };
}

/**
 * A lean message comes without `text`.
 * @param {ThreadMessage} message
 * @returns {ThreadMessage}
 */
export const withText = (message) => ({ ...message, text: message.parts.map((part) => (part.type === "text" ? part.text : "")).join("") });

/**
 * @param {ThreadMessage[]} messages
 * @param {MessageChange} change
 */
export function withChange(messages, { id, fields = {}, amended = [], added = [] }) {
  const index = messages.findLastIndex((message) => message.id === id);
  if (index < 0) return messages;
  const message = { ...messages[index], ...fields };
  if (fields.parts) delete message.shortened;
  const parts = [...message.parts];
  for (const values of amended) {
    const at = parts.findLastIndex((part) => part.type === "tool_call" && part.id === values.id);
    if (at >= 0) parts[at] = /** @type {any} */ (Object.fromEntries(Object.entries({ ...parts[at], ...values }).filter(([, value]) => value !== null)));
  }
  return messages.with(index, withText({ ...message, parts: [...parts, ...added] })).sort(byPlace);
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

  "message.added": withMessage,
  // During a deploy the socket may reach a process that knows no lean frames.
  "message.saved": withMessage,
  "message.changed": ({ messages }, change) => ({ messages: withChange(messages, change) }),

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

/**
 * @param {ThreadState} state
 * @param {{message: ThreadMessage}} event
 */
function withMessage({ messages, earlier }, { message }) {
  if (earlier !== null && message.position !== null && message.position < earlier) return {};
  const index = messages.findLastIndex(({ id }) => id === message.id);
  return { messages: (index < 0 ? [...messages, withText(message)] : messages.with(index, withText(message))).sort(byPlace) };
}

// Sorting is stable, so queued prompts stay last in their order of arrival.
const place = (message) => message.position ?? Number.MAX_SAFE_INTEGER;
const byPlace = (a, b) => place(a) - place(b);
