/** One part of what a person has typed but not sent, by thread or project (null for a new chat). It outlives a reload. */
export class Drafts {
  #prefix;
  /** A tab keeps to what it has read once, whatever another tab stores later. */
  #held = new Map();

  constructor(username, part) {
    this.#prefix = `agentsite.draft.${part}/${encodeURIComponent(username)}/`;
  }

  get(draft) {
    if (!this.#held.has(draft)) this.#held.set(draft, stored(() => JSON.parse(localStorage.getItem(this.#prefix + draft))));
    return this.#held.get(draft);
  }

  /** Takes a string or an array. */
  set(draft, value) {
    const key = this.#prefix + draft;
    this.#held.set(draft, value);
    stored(() => localStorage.removeItem(key));
    if (value.length > 0) stored(() => localStorage.setItem(key, JSON.stringify(value)));
  }

  clear() {
    this.#held.clear();
    const keys = stored(() => Object.keys(localStorage)) ?? [];
    for (const key of keys) if (key.startsWith(this.#prefix)) localStorage.removeItem(key);
  }
}

/** Where storage is full or switched off, drafts live as long as the page. */
function stored(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
