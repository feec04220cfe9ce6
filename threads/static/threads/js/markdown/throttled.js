import { GrowingMarkdown } from "./growing.js";

/** A backlog, such as a long answer that is opened, is spread over frames. Cheap text gets more steps in each. */
const STEP_LENGTH = 500;
const MAX_STEPS = 8;
const BUDGET_MS = 5;

/** The texts that have more to draw. They share one budget, however many there are. */
const waiting = new Set();
let scheduled = false;

function drawSoon() {
  if (!scheduled) setTimeout(draw);
  scheduled = true;
}

/** The last to join is nearest to the end of the transcript, where the reader starts. */
function draw() {
  const until = performance.now() + BUDGET_MS;
  let steps = 0;
  try {
    while (waiting.size > 0 && steps++ < MAX_STEPS && performance.now() < until) {
      const last = [...waiting].at(-1);
      waiting.delete(last);
      if (last.step()) waiting.add(last);
    }
  } finally {
    scheduled = waiting.size > 0;
    if (scheduled) requestAnimationFrame(() => setTimeout(draw));
  }
}

/** Renders text between frames, so that no task holds both the script and the layout that it causes. */
export class ThrottledMarkdown {
  #root;
  #markdown;
  #text = "";
  #growing = false;
  #streamed = false;
  #shown = 0;

  constructor(root) {
    root.replaceChildren();
    this.#root = root;
    this.#markdown = new GrowingMarkdown(root);
  }

  show(text, growing) {
    [this.#text, this.#growing] = [text, growing];
    this.#streamed ||= growing;
    if (text.length - this.#shown > STEP_LENGTH) this.#root.toggleAttribute("data-filling", true);
    waiting.add(this);
    drawSoon();
  }

  stop() {
    waiting.delete(this);
  }

  /** Returns whether there is more to draw. */
  step() {
    this.#shown = Math.min(this.#shown + STEP_LENGTH, this.#text.length);
    const more = this.#shown < this.#text.length;
    if (!more) this.#root.removeAttribute("data-filling");
    this.#markdown.update(this.#text.slice(0, this.#shown), !this.#growing && !more, this.#streamed);
    return more;
  }
}
