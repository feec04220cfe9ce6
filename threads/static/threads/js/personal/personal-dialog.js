import { request, requestAll } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useRef, useState } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { PromptsDialog } from "./prompts-dialog.js";
import { SignIns } from "./sign-ins.js";
import { TextDialog } from "./text-dialog.js";

const DAY = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });

const readInstructions = async () => (await request("GET", "me/")).instructions;

/** A person's instructions, memories and sign-ins, and the way to their saved prompts. */
export function PersonalDialog({ onClose }) {
  const [mine, setMine] = useState(null);
  /** "instructions", "prompts", or the memory that is being written. */
  const [opened, setOpened] = useState(null);
  const adder = useRef(null);
  const { run, problem } = useAction();
  const close = () => setOpened(null);

  async function load() {
    const [instructions, memories] = await Promise.all([readInstructions(), requestAll("memories/")]);
    setMine({ instructions, memories: memories.reverse() });
  }
  useEffect(() => void run(load), []);

  async function change(method, path, body) {
    await request(method, path, body);
    await run(load);
  }

  function forget({ id }) {
    adder.current.focus({ preventScroll: true });
    run(() => request("DELETE", `memories/${id}/`).finally(load));
  }

  const row = (memory) => html`
    <li key=${memory.id}>
      <div>
        <span class="written" dir="auto">${memory.text}</span>
        <small class="muted">
          ${fill(memory.thread ? gettext("Saved in a chat on %(day)s") : gettext("Saved on %(day)s"), { day: DAY.format(new Date(memory.created_at)) })}
        </small>
      </div>
      <${IconButton} icon="rename" label=${fill(gettext("Edit “%(text)s”"), memory)} onClick=${() => setOpened(memory)} />
      <${IconButton} icon="trash" label=${fill(gettext("Forget “%(text)s”"), memory)} onClick=${() => forget(memory)} />
    </li>
  `;
  return html`
    <${Dialog} title=${gettext("Personalize")} onClose=${onClose}>
      <div class="personal">
        <p class="muted">${gettext("Agents get your instructions and memories only in chats that nobody else can read.")}</p>
        <${Problem} text=${problem} />
        <header>
          <h3>${gettext("Instructions")}</h3>
          <button type="button" onClick=${() => mine && setOpened("instructions")}>${gettext("Edit instructions")}</button>
        </header>
        ${mine?.instructions && html`<p class="filled" dir="auto" tabindex="0" role="group" aria-label=${gettext("Instructions")}>${mine.instructions}</p>`}
        ${mine?.instructions === "" && html`<p class="muted">${gettext("Say who you are, and how you like your answers.")}</p>`}
        <header>
          <h3>${gettext("Memory")}</h3>
          <button type="button" ref=${adder} onClick=${() => setOpened({ text: "" })}>${gettext("Add a memory")}</button>
        </header>
        ${mine?.memories.length === 0 && html`<p class="muted">${gettext("Ask an agent to remember something, and it shows here.")}</p>`}
        <ul>${mine?.memories.map(row)}</ul>
        <header>
          <h3>${gettext("Saved prompts")}</h3>
          <button type="button" onClick=${() => setOpened("prompts")}>${gettext("Manage prompts")}</button>
        </header>
        <${SignIns} />
      </div>
    <//>
    ${opened === "prompts" && html`<${PromptsDialog} onClose=${close} />`}
    ${opened === "instructions" &&
    html`<${TextDialog} title=${gettext("Your instructions")} label=${gettext("Instructions")} text=${mine.instructions}
      hint=${gettext("Up to 4,000 characters. Save an empty text to delete them.")} readSaved=${readInstructions}
      onSave=${(instructions, replaces) => change("PATCH", "me/", { instructions, replaces })} onClose=${close} />`}
    ${opened?.text !== undefined &&
    html`<${TextDialog} title=${opened.id ? gettext("Edit memory") : gettext("New memory")} label=${gettext("Memory")} text=${opened.text} rows="3"
      hint=${gettext("One fact, in up to 500 characters.")} onClose=${close}
      onSave=${(text) => (opened.id ? change("PATCH", `memories/${opened.id}/`, { text }) : change("POST", "memories/", { text }))} />`}
  `;
}
