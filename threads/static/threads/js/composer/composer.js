import { gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useRef, useState, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { MAX_MENTIONS } from "../live/draft-mentions.js";
import { Icon, IconButton } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { mentionOf } from "../ui/thread-link.js";
import { queryAt, useMentionPicker } from "./mention-picker.js";
import { useFileDrop } from "./use-file-drop.js";

const DraftAttachments = onDemand(() => import("../transcript/attachments.js"), "DraftAttachments", { styles: ["attachments"] });
const AskedAgent = onDemand(() => import("./asked-agent.js"), "AskedAgent");
const PromptPicker = onDemand(() => import("../personal/prompt-picker.js"), "PromptPicker", { styles: ["mentions", "personal"] });
const RemovableMentions = onDemand(() => import("../transcript/mentions.js"), "RemovableMentions");

// Safari ends a composition before the keydown of the Enter that confirmed it, and leaves only this mark.
const IME_KEY_CODE = 229;
const hasTouchKeyboard = () => matchMedia("(pointer: coarse)").matches;
const allStored = (files) => files.every((file) => file.shape);

/** What the words can do to a running turn: answer its question, or be a prompt with this `if_busy`. */
const MODES = {
  answer: { label: gettext("Answer"), hint: gettext("Answer the agent’s question") },
  queue: { label: gettext("Queue"), hint: gettext("Queue a follow-up") },
  steer: { label: gettext("Steer"), hint: gettext("Steer the answer at its next step") },
  interrupt: { label: gettext("Interrupt"), hint: gettext("Stop the answer and ask this instead") },
};

/** A thread's draft, as `[text, setText]`. */
export function useDraft(thread) {
  const { drafts } = useTab();
  const [text, setText] = useState(drafts.get(thread) ?? "");
  function set(next) {
    drafts.set(thread, next);
    setText(next);
  }
  return [text, set];
}

/**
 * The box that a prompt is typed in, with `children` in its bottom row.
 * `draft` is the key that `useDraft` was given. `onStop` is given while a turn runs, and `asked`
 * while the agent waits for an answer in words. `people` are the usernames of those who read along.
 * `note` is from `useNote`, where the words may be a note to them.
 */
export function Composer({ draft, text, onInput, onSend, onStop, asked = false, people = [], note = null, locked = false, children }) {
  const { agentList, draftFiles, draftMentions, embedded } = useTab();
  const box = useRef(null);
  const [chosen, setChosen] = useState(null);
  const modes = Object.keys(MODES).filter((name) => asked || name !== "answer");
  const mode = modes.includes(chosen) ? chosen : modes[0];
  const noting = Boolean(note?.on);
  const answering = mode === "answer" && !noting;
  const next = useWatch(agentList).next.get(draft);
  const [query, setQuery] = useState(null);
  const mentions = useWatch(draftMentions).of(draft);
  const chooser = useRef(null);
  const files = useWatch(draftFiles).of(draft);
  const dragging = useFileDrop(box, attach);
  const picker = useMentionPicker({
    query,
    without: !answering && mentions.length < MAX_MENTIONS ? [draft, ...mentions.map((mention) => mention.thread)] : null,
    people,
    onPick: mention,
    onDismiss: () => setQuery(null),
  });
  useLayoutEffect(() => void (embedded || hasTouchKeyboard() || box.current.focus()), []);
  useLayoutEffect(() => {
    const { style, parentElement } = box.current;
    // The form holds its height during the measurement, or the transcript above it would jump.
    parentElement.style.minBlockSize = `${parentElement.offsetHeight}px`;
    style.blockSize = "auto";
    // A chat that its host has hidden has no height to measure.
    if (box.current.scrollHeight > 0) style.blockSize = `${box.current.scrollHeight}px`;
    parentElement.style.minBlockSize = "";
  }, [text]);

  /** Turns the `@word` before the caret into a person's name, or into the chip of an agent or a thread. */
  function mention({ kind, value }) {
    const caret = box.current.selectionStart;
    box.current.setRangeText(kind === "member" || kind === "outsider" ? `@${value} ` : "", caret - query.length - 1, caret, "end");
    if (kind === "thread") draftMentions.add(draft, mentionOf(value));
    if (kind === "agent") {
      agentList.setNext(draft, { ...(value.takes_any_model && next), agent: value.name });
      note?.set(false);
    }
    onType();
  }

  function unmention(mentioned) {
    draftMentions.remove(draft, mentioned);
    box.current.focus();
  }

  function attach(added) {
    for (const file of added) draftFiles.add(draft, file);
    box.current.focus();
  }

  function detach(file) {
    draftFiles.remove(draft, file);
    box.current.focus();
  }

  function onChoose({ target }) {
    attach(target.files);
    target.value = "";
  }

  /** Word and Excel copy a picture of the selection along with its text, and the text is what was meant. */
  function onPaste(event) {
    const { files: pasted, types } = event.clipboardData;
    if (pasted.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    attach(pasted);
  }

  function onType() {
    onInput(box.current.value);
    setQuery(queryAt(box.current));
  }

  function send(event) {
    event.preventDefault();
    const attached = answering ? [] : draftFiles.of(draft);
    const said = box.current.value.trim() ? box.current.value : attached.map((file) => file.name).join(", ");
    if (said && !locked && allStored(attached)) {
      onSend(said, onStop ? mode : undefined);
      setChosen(null);
      setQuery(null);
    }
    box.current.focus();
  }

  function onKeyDown(event) {
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (picker.takeKey(event)) event.preventDefault();
    else if (event.key === "Enter" && !event.shiftKey && !hasTouchKeyboard()) send(event);
  }

  const dismissIfMoved = () => queryAt(box.current) !== query && setQuery(null);
  const carried = answering ? [] : files;
  const blank = !text.trim() && carried.length === 0;
  return html`
    <form class="composer" data-note=${noting} onSubmit=${send}>
      ${picker.list}
      ${!locked && /^\/[^\s/]*$/.test(text) && html`<${PromptPicker} text=${text} box=${box} onInput=${onInput} />`}
      ${dragging && html`<p class="drop-hint">${gettext("Drop files to attach them")}</p>`}
      ${files.length > 0 && html`<${DraftAttachments} files=${files} onRemove=${detach} />`}
      ${mentions.length > 0 && html`<${RemovableMentions} mentions=${mentions} onRemove=${unmention} />`}
      ${next?.agent && !noting && html`<${AskedAgent} draft=${draft} onRemoved=${() => box.current.focus()} />`}
      ${answering && files.length + mentions.length > 0 &&
      html`<p class="note muted">${gettext("An answer is words only. Files and chats stay here for your next prompt.")}</p>`}
      <textarea ref=${box} rows="1" dir="auto" value=${text} readonly=${locked} aria-label=${gettext("Message")}
        placeholder=${noting ? gettext("Write a note to the others") : onStop ? MODES[mode].hint : gettext("Ask anything, or @ a chat")} ...${picker.attributes}
        onInput=${onType} onKeyDown=${onKeyDown} onKeyUp=${dismissIfMoved} onClick=${dismissIfMoved}
        onPaste=${onPaste} onBlur=${() => setQuery(null)}></textarea>
      <div class="tools">
        <input ref=${chooser} type="file" multiple hidden onChange=${onChoose} />
        <${IconButton} icon="attach" class="quiet attach" label=${gettext("Attach files")} onClick=${() => chooser.current.click()} />
        <div class="settings">${noting ? html`<span class="clipped" role="status">${gettext("The agent won’t answer")}</span>` : children}</div>
        ${note?.button}
        ${onStop &&
        !noting &&
        html`<select class="plain" aria-label=${gettext("When sent")} title=${MODES[mode].hint} value=${mode}
          onChange=${(event) => setChosen(event.target.value)}>
          ${modes.map((name) => html`<option key=${name} value=${name}>${MODES[name].label}</option>`)}
        </select>`}
        ${onStop &&
        html`<button type="button" class="round stop" aria-label=${gettext("Stop")} title=${gettext("Stop")} onClick=${onStop}>
          <${Icon} name="stop" />
        </button>`}
        <${IconButton} type="submit" icon="send" class="round primary" label=${noting ? gettext("Send note") : gettext("Send")}
          disabled=${blank || locked || !allStored(carried)} hidden=${blank && Boolean(onStop)} />
      </div>
    </form>
  `;
}
