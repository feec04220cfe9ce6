import { Observable } from "../base/observable.js";

/** @import { Mention } from "../types.js" */

export const MAX_MENTIONS = 5;

/** The `{thread, title}` that each draft mentions, by the same key as the draft's text. */
export class DraftMentions extends Observable {
  #byDraft;

  constructor(drafts) {
    super();
    this.#byDraft = drafts;
  }

  /** @returns {Mention[]} */
  of(draft) {
    return this.#byDraft.get(draft) ?? [];
  }

  add(draft, mention) {
    this.remove(draft, mention.thread);
    this.#set(draft, [...this.of(draft), mention]);
  }

  remove(draft, thread) {
    this.#set(draft, this.of(draft).filter((mention) => mention.thread !== thread));
  }

  /** Hands them over to a prompt that is being sent. */
  take(draft) {
    const mentions = this.of(draft);
    this.#set(draft, []);
    return mentions;
  }

  #set(draft, mentions) {
    this.#byDraft.set(draft, mentions);
    this.changed();
  }
}
