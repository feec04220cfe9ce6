import { config } from "../config.js";
import { gettext } from "../i18n.js";
import { html, useLayoutEffect, useRef, useState } from "../preact.js";
import { drafts } from "../tab.js";
import { Icon, IconButton } from "./icon.js";

// Safari ends a composition before the keydown of the Enter that confirmed it, and leaves only this mark.
const IME_KEY_CODE = 229;
const hasTouchKeyboard = () => matchMedia("(pointer: coarse)").matches;

/** A thread's draft, as `[text, setText]`. */
export function useDraft(thread) {
  const [text, setText] = useState(drafts.get(thread) ?? "");
  function set(next) {
    drafts.set(thread, next);
    setText(next);
  }
  return [text, set];
}

/** The box that a prompt is typed in. Stop shows when `onStop` is given. */
export function Composer({ text, onInput, onSend, onStop, locked = false }) {
  const box = useRef();
  useLayoutEffect(() => void (hasTouchKeyboard() || box.current.focus()), []);
  useLayoutEffect(() => {
    const { style, parentElement } = box.current;
    // The form holds its height during the measurement, or the transcript above it would jump.
    parentElement.style.minBlockSize = `${parentElement.offsetHeight}px`;
    style.blockSize = "auto";
    style.blockSize = `${box.current.scrollHeight}px`;
    parentElement.style.minBlockSize = "";
  }, [text]);

  function send(event) {
    event.preventDefault();
    if (box.current.value.trim() && !locked) onSend(box.current.value);
    box.current.focus();
  }

  function onKeyDown(event) {
    const composing = event.isComposing || event.keyCode === IME_KEY_CODE;
    if (event.key === "Enter" && !event.shiftKey && !composing && !hasTouchKeyboard()) send(event);
  }

  const blank = !text.trim();
  return html`
    <form class="composer" onSubmit=${send}>
      <textarea ref=${box} rows="1" dir="auto" value=${text} readonly=${locked} aria-label=${gettext("Message")}
        placeholder=${onStop ? gettext("Queue a follow-up") : gettext("Ask anything")}
        onInput=${(event) => onInput(event.target.value)} onKeyDown=${onKeyDown}></textarea>
      <div class="tools">
        <span class="model clipped" title=${gettext("Model")}>${config.model.name}</span>
        ${onStop &&
        html`<button type="button" class="round stop" aria-label=${gettext("Stop")} title=${gettext("Stop")} onClick=${onStop}>
          <${Icon} name="stop" />
        </button>`}
        <${IconButton} type="submit" icon="send" class="round primary" label=${gettext("Send")}
          disabled=${blank || locked} hidden=${blank && Boolean(onStop)} />
      </div>
    </form>
  `;
}
