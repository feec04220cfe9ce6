import { GrowingMarkdown } from "./growing.js";

/** A backlog of streamed text, as after a reload, is spread over frames. Cheap text gets more steps in each. */
const STEP_LENGTH = 500;
const MAX_STEPS = 4;
const BUDGET_MS = 4;

/** Renders streamed text between frames, so that no task holds both the script and the layout that it causes. */
export class ThrottledMarkdown {
  #markdown;
  #text = "";
  #growing = false;
  #shown = 0;
  #pending = false;
  #stopped = false;

  constructor(root) {
    this.#markdown = new GrowingMarkdown(root);
  }

  show(text, growing) {
    const streamed = growing || this.#growing;
    [this.#text, this.#growing] = [text, growing];
    if (this.#pending) return;
    if (streamed) return this.#advanceSoon();
    this.#shown = text.length;
    this.#advance();
  }

  stop() {
    this.#stopped = true;
  }

  #advanceSoon() {
    this.#pending = true;
    setTimeout(() => this.#stopped || this.#advance());
  }

  #advance() {
    const until = performance.now() + BUDGET_MS;
    let steps = 0;
    do {
      this.#shown = Math.min(this.#shown + STEP_LENGTH, this.#text.length);
      this.#pending = this.#shown < this.#text.length;
      this.#markdown.update(this.#text.slice(0, this.#shown), !this.#growing && !this.#pending);
    } while (this.#pending && ++steps < MAX_STEPS && performance.now() < until);
    if (this.#pending) requestAnimationFrame(() => this.#advanceSoon());
  }
}
