import { gettext } from "../base/i18n.js";
import { html, useEffect, useLayoutEffect, useRef } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { IconButton } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { highlightMatch } from "./highlight-match.js";
import { Message } from "./message.js";
import { useScroll } from "./use-scroll.js";

/** @import { View } from "../live/view.js" */
/** @import { PendingPrompt, ThreadMessage } from "../types.js" */

const Compaction = onDemand(() => import("./compaction.js"), "Compaction", { styles: ["cards"] });
const SideBySide = onDemand(() => import("./side-by-side.js"), "SideBySide", { styles: ["comparison"] });
const NewLine = onDemand(() => import("./new-line.js"), "NewLine", { styles: ["catching-up"] });
const NextStep = onDemand(() => import("./next-step.js"), "NextStep");

/**
 * The messages of the branch that is shown, then `sending`: prompts that are about to join them.
 * @param {{view: View, sending: PendingPrompt[]}} props
 */
export function Transcript({ view, sending }) {
  const { username } = useTab();
  const { members, notice, compaction } = view.state;
  const { excerpt, found } = view;
  const { messages, earlier } = excerpt ?? view.state;
  const { scroller, onScroll, following, follow, bringUp, hold } = useScroll(view);
  const shared = members.length > 1;
  const latest = sending.at(-1)?.id;
  useLayoutEffect(() => void (latest && follow()), [latest]);

  const foundRow = useRef(null);
  useLayoutEffect(() => {
    if (!found || !foundRow.current) return;
    // Coming back to the thread keeps the place where the person left it.
    const jumps = !found.visited;
    found.visited = true;
    let marked = null;
    const release = hold((untouched) => {
      if (!foundRow.current) return;
      marked = highlightMatch(foundRow.current.base, found.words);
      if (jumps && untouched) bringUp(marked.box);
    });
    return () => {
      release();
      marked?.unmark();
    };
  }, [found]);

  const placed = messages.filter((message) => message.position !== null);
  /** @type {Partial<ThreadMessage>[]} */
  const unplaced = (view.aside ? [] : sending).map(({ id, text, mentions, attachments, note }) => ({ id, text, mentions, attachments, note, role: "user", author: username }));
  const writes = members.some((member) => member.username === username && member.role !== "viewer");
  const last = writes && !excerpt && sending.length === 0 && placed.findLast((message) => !message.note);
  const waiting = excerpt ? [] : messages.filter(({ note, position }) => note && position === null);
  const draw = (message) => {
    const streaming = message.status === "streaming";
    const row = html`<${Message} key=${message.id} ref=${message.id === found?.id ? foundRow : null} message=${message} shared=${shared}
      view=${view} writes=${writes} rating=${view.state.ratings[message.id]}
      notice=${streaming ? notice : ""} asking=${streaming && view.state.status === "waiting"} />`;
    return [
      message.id === view.missed?.first && html`<${NewLine} key="new" view=${view} />`,
      row,
      message.id === compaction?.through && html`<${Compaction} key="compaction" text=${compaction.text} />`,
    ].filter(Boolean);
  };
  const compared = comparedIn(view, placed);
  const rows = [...placed, ...waiting, ...unplaced].flatMap((message) => {
    if (message === compared[0]) return html`<${SideBySide} key=${`beside ${message.parent}`} view=${view} comparison=${view.state.comparison} live=${compared} writes=${writes} draw=${draw} />`;
    return compared.includes(message) ? [] : draw(message);
  });
  return html`
    <div class="transcript">
      <section class="scroller" ref=${scroller} onScroll=${onScroll} tabindex="0" aria-label=${gettext("Messages")}>
        <div class="column">
          ${earlier !== null &&
          html`<${More} key=${earlier} label=${gettext("Show earlier messages")} onNear=${() => view.loadEarlier()} scroller=${scroller} />`}
          ${rows}
          ${rows.length === 0 && html`<${Blank} loading=${view.state.seq === null} />`}
          ${excerpt && placed.at(-1).id !== view.aside &&
          html`<${More} key=${`after ${placed.at(-1).id}`} label=${gettext("Show later messages")} onNear=${() => view.loadLater()} scroller=${scroller} />`}
          ${last && fellShort(last) && html`<${NextStep} key=${`next ${last.id}`} thread=${view.id} answer=${last} />`}
        </div>
      </section>
      ${!following && !view.aside && html`<${IconButton} icon="down" class="to-latest" label=${gettext("Go to the latest message")} onClick=${follow} />`}
    </div>
  `;
}

/** The messages of the answer that stands beside another. One that was stopped before the other began stands alone. */
function comparedIn({ state, excerpt, busy }, placed) {
  const answers = state.comparison?.answers ?? [];
  const start = excerpt || !(busy || answers.length > 1) ? -1 : placed.findLastIndex(({ id }) => id === answers.at(-1));
  return start < 0 ? [] : placed.slice(start).filter(({ role }) => role === "assistant");
}

const fellShort = ({ status, ending }) => status === "failed" || status === "interrupted" || Boolean(ending);

const Blank = ({ loading }) => html`
  <p class="blank">
    ${loading ? html`<span class="spinner"></span>${gettext("Loading messages…")}` : gettext("No messages yet.")}
  </p>
`;

/** Loads the next page of messages as it comes near; the button is for trying again. */
function More({ label, onNear, scroller }) {
  const element = useRef(null);
  const { run, working, problem } = useAction();
  const load = () => run(onNear);
  useEffect(() => {
    const options = { root: scroller.current, rootMargin: "400px" };
    const observer = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && load(), options);
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return html`
    <div class="earlier" ref=${element}>
      <button class="quiet" disabled=${working} onClick=${load}>${label}</button>
      <${Problem} text=${problem} />
    </div>
  `;
}
