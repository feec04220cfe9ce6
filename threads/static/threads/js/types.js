/** What the server sends (docs/api.md), and the state that the page keeps of it. Only the type checker reads this file. */

// Parts

/** @typedef {{type: "text" | "reasoning" | "notice", text: string}} TextPart */
/** @typedef {{type: "tool_call", id: string, name: string, arguments: string, approved_by?: string, child?: string}} ToolCallPart */
/**
 * @typedef {object} ToolResultPart
 * @property {"tool_result"} type
 * @property {string} id The call's id.
 * @property {string} name
 * @property {string} content
 * @property {boolean} is_error
 * @property {string} [answered_by]
 * @property {boolean} [cut_off]
 * @property {Source[]} [sources]
 * @property {Attachment[]} [files]
 */
/** @typedef {{n: number, title: string, text: string, url?: string, file?: string, page?: number | null}} Source */
/** @typedef {TextPart | ToolCallPart | ToolResultPart} Part */

// Messages

/** @typedef {{id: string, name: string, size: number, kind: string, media_type: string, note: string | null}} Attachment */
/** @typedef {{thread: string, title: string, summary?: string | null, origin?: boolean}} Mention */
/**
 * @typedef {object} ThreadMessage
 * @property {string} id
 * @property {string | null} parent
 * @property {number | null} position Its place on the branch; null while it is queued.
 * @property {number} version
 * @property {number} versions
 * @property {string | null} turn
 * @property {"user" | "assistant"} role
 * @property {string | null} author
 * @property {"queued" | "streaming" | "complete" | "cancelled" | "interrupted" | "failed"} status
 * @property {string} text
 * @property {Part[]} parts
 * @property {Mention[]} mentions
 * @property {Attachment[]} attachments
 * @property {boolean} note It is to the other members, and has no turn.
 * @property {boolean} steers
 * @property {{model: string, edited: boolean} | null} [aside] Of a note that was posted back from a fork.
 * @property {boolean} [shortened] This is only the beginning of a queued prompt.
 * @property {{code: string, detail: string} | null} error
 * @property {"max_tokens" | "max_steps" | "refusal" | null} ending
 * @property {unknown} [output] The JSON of an answer that was held to a schema.
 * @property {string | null} model
 * @property {string | null} client_id
 * @property {string} created_at
 */
/** @typedef {"queue" | "steer" | "interrupt" | "reject"} IfBusy */
/**
 * A prompt in the outbox.
 * @typedef {object} PendingPrompt
 * @property {string} id Its `client_id`.
 * @property {string} thread
 * @property {string} text
 * @property {Mention[]} mentions
 * @property {Attachment[]} attachments
 * @property {IfBusy} [ifBusy]
 * @property {Choice} [choice]
 * @property {boolean} [note]
 * @property {boolean} repeated It has been sent again, after a reconnect.
 * @property {string} [refusal] Why the server didn't take it.
 * @property {boolean} [stored] The server has acknowledged it.
 */

// Threads

/** @typedef {"viewer" | "editor" | "owner"} Role */
/** @typedef {"up" | "down"} Thumb */
/** @typedef {{username: string, role: Role, from_project?: boolean, from_group?: boolean, direct_role?: Role}} Member */
/** @typedef {{content: string, status: "pending" | "in_progress" | "completed"}} PlanStep */
/** @typedef {{used: number, window: number | null}} ContextUse */
/**
 * @typedef {object} OpenQuestion
 * @property {string} id
 * @property {"question" | "approval"} kind
 * @property {string} [url] The page at which `person` has to sign in.
 * @property {string} [person]
 * @property {string} text
 * @property {string[]} options
 * @property {string} call The tool call's id.
 * @property {string} [approvers] The group that decides, in place of the editors.
 * @property {{id: string, name: string, kind: string}[]} [choices] The answers that an ACP agent offers.
 */
/**
 * What a snapshot holds of the thread itself, and `thread.updated` keeps current.
 * @typedef {object} ThreadFields
 * @property {string} title
 * @property {string} preview
 * @property {"idle" | "busy" | "waiting"} status
 * @property {string} notice
 * @property {string | null} agent
 * @property {string | null} [model]
 * @property {{models: string[], answers: string[]} | null} [comparison]
 * @property {string | null} [project]
 * @property {string | null} parent
 * @property {PlanStep[]} plan
 * @property {OpenQuestion | null} question
 * @property {string | null} [wakes_at]
 * @property {{thread: string, message: string | null} | null} [origin] Of a fork.
 * @property {ContextUse | null} context
 * @property {{through: string, position: number, text: string} | null} compaction
 * @property {string[]} [allowed_tools]
 */
/**
 * @typedef {object} MessagePage
 * @property {ThreadMessage[]} messages
 * @property {number | null} earlier The `before` of the preceding page, if there is one.
 */
/** @typedef {{linked: boolean, link_signed_in?: boolean, members: Member[], ratings: Record<string, Thumb>}} Sharing */
/** @typedef {ThreadFields & Sharing & MessagePage & {seq: number | null}} ThreadState */
/** @typedef {MessagePage & {leaf: string | null}} Excerpt */
/** @typedef {{pinned: boolean, archived: boolean, unread: boolean}} Marks */
/** @typedef {ThreadFields & Marks & {id: string, seq: number, role: Role, created_at: string, active_at: string | null}} ThreadEntry */
/** @typedef {{id: string, name: string, instructions: string, instructions_version: string, role: Role, mcp_servers: string[]}} ProjectEntry */
/** @typedef {{name: string, title: string, description: string, model: string, small: boolean, takes_any_model: boolean, role?: Role, owner?: string}} AgentEntry */
/** @typedef {{name: string, title: string, small: boolean}} ModelEntry */
/** @typedef {{agent?: string, model?: string, compare_with?: string}} Choice Who answers one prompt, in place of the thread's own. */
/** @typedef {ThreadEntry & {match: {message: string | null, snippet: {text: string, hit: boolean}[]} | null}} SearchResult */

// Frames

/** @typedef {{id: string, fields?: Partial<ThreadMessage>, amended?: {id: string}[], added?: Part[]}} MessageChange */
/** @typedef {{type: "snapshot", thread: string} & ThreadState} Snapshot */
/**
 * @typedef {{thread: string, seq: number} & (
 *   | {type: "message.added", message: ThreadMessage}
 *   | {type: "message.saved", message: ThreadMessage}
 *   | {type: "message.changed"} & MessageChange
 *   | {type: "message.removed", id: string}
 *   | {type: "message.delta", id: string, part: number, kind: "text" | "reasoning", text: string}
 *   | {type: "plan.updated", plan: PlanStep[]}
 *   | {type: "turn.started", turn: string}
 *   | {type: "turn.finished", turn: string, reason: string}
 *   | {type: "member.removed", username: string}
 *   | {type: "thread.updated"} & Partial<ThreadFields & Sharing>
 * )} ThreadEvent
 */
/** @typedef {{type: "presence", thread: string, source: string, here: string[], typing: string[], seconds: number}} PresenceFrame */
/**
 * @typedef {{thread?: string, ref?: string} & (
 *   | Snapshot
 *   | ThreadEvent
 *   | PresenceFrame
 *   | {type: "closed", reason: "deleted" | "forbidden" | "error"}
 *   | {type: "error", code: string, detail: string}
 *   | {type: "sidebar.updated", entry: ThreadEntry}
 *   | {type: "disk", full: boolean}
 *   | {type: "ack" | "pong" | "sidebar.removed" | "inbox.changed" | "projects.changed" | "agents.changed"}
 * )} ServerFrame
 */
/**
 * @typedef {{ref?: string} & (
 *   | {type: "open", thread: string, after?: number, lean?: boolean}
 *   | {type: "close" | "read", thread: string}
 *   | {type: "prompt" | "note", thread: string, text: string, client_id: string, if_busy?: IfBusy, mentions: string[], attachments?: string[], timezone?: string}
 *   | {type: "presence", thread: string, state: "here" | "typing" | "away"}
 *   | {type: "ping"}
 * )} ClientFrame
 */
/** @typedef {{connected: void, frame: ServerFrame, lost: {failures: number, code?: number}, signedOut: void}} SocketEvents */

// The page

/**
 * @typedef {object} PageConfig
 * @property {string} base
 * @property {string | null} login
 * @property {string | null} logout
 * @property {string | null} settings
 * @property {string | null} admin
 * @property {string} username
 * @property {number} uploadMegabytes
 * @property {string} csrfToken
 * @property {string} csrfHeader
 * @property {string} language
 * @property {string} direction
 * @property {string} [catalog] Where an embedded chat finds its translations.
 */
/** @typedef {"running" | "waiting" | "done" | "failed" | "rejected" | "unfinished"} CallState */

export {};
