import { config } from "../config.js";
import { gettext } from "../i18n.js";
import { html, useEffect, useLayoutEffect, useRef } from "../preact.js";
import { Compaction } from "./compaction.js";
import { IconButton } from "./icon.js";
import { Message } from "./message.js";
import { Problem } from "./problem.js";
import { Retry } from "./retry.js";
import { useAction } from "./use-action.js";
import { useScroll } from "./use-scroll.js";

/** The messages of the active branch, then `sending`: prompts that are about to join them. */
export function Transcript({ view, sending }) {
  const { messages, members, notice, earlier, question, compaction } = view.state;
  const { scroller, onScroll, following, follow } = useScroll(view.scroll);
  const shared = members.length > 1;
  const latest = sending.at(-1)?.id;
  useLayoutEffect(() => void (latest && follow()), [latest]);

  const placed = messages.filter((message) => message.position !== null);
  const unplaced = sending.map(({ id, text, mentions }) => ({ id, text, mentions, role: "user", author: config.username }));
  const writes = members.some(({ username, role }) => username === config.username && role !== "viewer");
  const failed = writes && sending.length === 0 && ["failed", "interrupted"].includes(placed.at(-1)?.status);
  const rows = [...placed, ...unplaced].flatMap((message) => {
    const streaming = message.status === "streaming";
    const row = html`<${Message} key=${message.id} message=${message} shared=${shared}
      notice=${streaming ? notice : ""} asking=${streaming && Boolean(question)} />`;
    return message.id === compaction?.through ? [row, html`<${Compaction} key="compaction" text=${compaction.text} />`] : row;
  });
  return html`
    <div class="transcript">
      <section class="scroller" ref=${scroller} onScroll=${onScroll} tabindex="0" aria-label=${gettext("Messages")}>
        <div class="column">
          ${earlier !== null && html`<${Earlier} key=${earlier} view=${view} scroller=${scroller} />`}
          ${rows}
          ${failed && html`<${Retry} key=${placed.at(-1).id} thread=${view.id} />`}
        </div>
      </section>
      ${!following && html`<${IconButton} icon="down" class="to-latest" label=${gettext("Go to the latest message")} onClick=${follow} />`}
    </div>
  `;
}

/** Loads the page before the first message as it comes near; the button is for trying again. */
function Earlier({ view, scroller }) {
  const element = useRef();
  const { run, working, problem } = useAction();
  const load = () => run(() => view.loadEarlier());
  useEffect(() => {
    const options = { root: scroller.current, rootMargin: "400px" };
    const observer = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && load(), options);
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return html`
    <div class="earlier" ref=${element}>
      <button class="quiet" disabled=${working} onClick=${load}>${gettext("Show earlier messages")}</button>
      <${Problem} text=${problem} />
    </div>
  `;
}
