import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { useLayoutEffect } from "../base/preact.js";
import { lex, renderBlocks } from "../markdown/render.js";
import { announce } from "../ui/announce.js";
import { answerText } from "./answer-text.js";
import { CUT_SHORT } from "./endings.js";

/** @import { View } from "../live/view.js" */
/** @import { ThreadMessage } from "../types.js" */

/**
 * Tells a screen reader of each answer as it ends, and of each question and note. Tokens and history stay silent.
 * @param {View} view
 */
export function useAnnouncements(view) {
  useLayoutEffect(() => {
    let before = view.state;
    return view.watch(() => {
      const { messages, question } = view.state;
      if (before.seq !== null) {
        // Putting an answer into words takes a render, which this frame has no time for.
        for (const answer of endedSince(before.messages, messages)) setTimeout(() => announce(inWords(answer)));
        const note = messages.findLast((message) => message.note);
        if (note && note.author !== config.username && before.messages.every(({ id }) => id < note.id)) announce(noted(note));
        if (question && question.id !== before.question?.id) setTimeout(() => announce(asking(question)));
      }
      before = view.state;
    });
  }, [view]);
}

/**
 * A short answer can begin and end between two looks. Ids rise with time, which tells it from an older page.
 * @param {ThreadMessage[]} before
 * @param {ThreadMessage[]} messages
 */
function endedSince(before, messages) {
  const running = before.findLast(({ status }) => status === "streaming")?.id;
  // biome-ignore lint/complexity/useMathMinMax: ids are strings.
  const newest = before.reduce((latest, { id }) => (id > latest ? id : latest), "");
  return messages.filter(({ id, role, status }) => role === "assistant" && status !== "streaming" && (id === running || id > newest));
}

/** @param {ThreadMessage} answer */
function inWords({ status, text, parts, error, ending }) {
  if (status === "failed") return `${gettext("The answer failed.")} ${error?.detail ?? ""}`;
  if (status === "cancelled") return gettext("Stopped");
  if (status === "interrupted") return gettext("Interrupted before it was finished");
  const said = text ? fill(gettext("Answer: %(text)s"), { text: spoken(answerText(parts)) }) : !ending && gettext("The model gave an empty answer.");
  const notices = parts.flatMap((part) => (part.type === "notice" ? part.text : []));
  return [said, ...notices, CUT_SHORT[ending]].filter(Boolean).join(" ");
}

const noted = ({ author, text }) => fill(gettext("Note from %(author)s: %(text)s"), { author, text: text.slice(0, SPOKEN_CHARACTERS) });

const asking = ({ kind, text }) =>
  fill(kind === "approval" ? gettext("Approval needed: %(text)s") : gettext("The agent asks: %(text)s"), { text });

const SPOKEN_CHARACTERS = 4000;

/** The words without Markdown's marks. Of a long answer only the beginning: the rest is there to be read. */
function spoken(markdown) {
  const blocks = renderBlocks(lex(markdown.slice(0, SPOKEN_CHARACTERS)));
  for (const caption of blocks.querySelectorAll("figcaption")) caption.remove();
  return blocks.textContent.trim();
}
