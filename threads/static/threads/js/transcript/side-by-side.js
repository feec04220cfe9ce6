import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useRef, useState } from "../base/preact.js";
import { locate, readExcerpt } from "../live/excerpt.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { changeBranch } from "./branching.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage, ThreadState } from "../types.js" */

/**
 * Two models' answers to one prompt. `live` is the one on the active branch, and `draw` makes a message's row.
 * An answer is several messages if a restart interrupted it.
 * @param {{view: View, comparison: ThreadState["comparison"], live: ThreadMessage[], writes: boolean, draw: (message: ThreadMessage) => unknown}} props
 */
export function SideBySide({ view, comparison, live, writes, draw }) {
  const { models, answers } = comparison;
  const [first, second] = answers;
  const [stored, setStored] = useState(null);
  const loading = useAction();
  const keeping = useAction();
  // The first answer leaves the branch when the second begins. What this tab saw of it stays until it is read again.
  const seen = useRef([]);
  if (!second) seen.current = live;

  const load = () =>
    loading.run(async () => {
      const { position, leaf } = await locate(view.id, { message: first });
      const { messages } = await readExcerpt(view.id, position, leaf);
      setStored(messages.filter((message) => message.position >= position && message.role === "assistant"));
    });
  useEffect(() => void (second && load()), [second]);

  const columns = second ? [stored ?? seen.current, live] : [live, []];

  /** The second is on the active branch already, so keeping it stops nothing. */
  async function keep({ currentTarget }, message) {
    const scroller = currentTarget.closest(".scroller");
    const post = () => (message === first ? changeBranch(view, "branch/", { message }) : request("POST", threadPath(view.id, "branch/"), { message }));
    if (await keeping.run(post)) scroller.focus({ preventScroll: true });
  }

  return html`
    <div class="side-by-side" role="group" aria-label=${gettext("Two answers side by side")}>
      ${columns.map(
        (messages, index) => html`
          <section key=${index} aria-label=${models[index]}>
            <header>
              <h3 class="clipped" title=${models[index]}>${models[index]}</h3>
              ${writes && second &&
              html`<button disabled=${keeping.working} aria-label=${fill(gettext("Keep the answer of %(model)s"), { model: models[index] })}
                onClick=${(event) => keep(event, answers[index])}>${gettext("Keep")}</button>`}
            </header>
            ${messages.map(draw)}
            ${!answers[index] && html`<p class="muted">${gettext("Answers once the other has finished.")}</p>`}
            ${index === 0 && loading.problem &&
            html`<${Problem} text=${loading.problem} /><button onClick=${load}>${gettext("Try again")}</button>`}
          </section>
        `,
      )}
      <${Problem} text=${keeping.problem} />
      ${writes && second && html`<p class="muted">${gettext("The other stays as a version. If you keep neither, the chat goes on from the second.")}</p>`}
    </div>
  `;
}
