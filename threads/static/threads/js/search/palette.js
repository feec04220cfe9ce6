import { threadList } from "../app/tab.js";
import { gettext } from "../base/i18n.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { nameOf } from "../ui/thread-link.js";
import { COMMANDS } from "./commands.js";
import { openMatch } from "./open-match.js";
import { Keys } from "./openers.js";
import { useSearch } from "./use-search.js";

const RECENT = 6;
const IME_KEY_CODE = 229;
const DAY = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });

export function Palette({ onClose }) {
  const [typed, setTyped] = useState("");
  const [index, setIndex] = useState(0);
  const list = useRef(null);
  const id = useId();
  const words = typed.trim();
  const { results, next, problem, searching, showMore, retry } = useSearch(words);

  const closing = (run) => () => {
    // The dialog hands the focus back as it closes, which must come before a new screen takes it.
    list.current.closest("dialog").close();
    onClose();
    run();
  };
  const commands = COMMANDS.filter(
    ({ icon, label, offered }) => icon && (offered?.() ?? true) && label.toLowerCase().includes(words.toLowerCase()),
  );
  const threads = words ? results : threadList.entries.slice(0, RECENT);
  const options = [
    ...commands.map((command) => ({ body: html`<${Command} ...${command} />`, pick: closing(command.run) })),
    ...threads.map((thread) => ({ body: html`<${Result} thread=${thread} />`, pick: closing(() => openMatch(thread, words)) })),
  ];
  if (problem) options.push({ body: gettext("Try again"), pick: retry });
  else if (next) options.push({ body: gettext("Show more"), pick: showMore });
  const active = Math.min(index, options.length - 1);
  useLayoutEffect(() => void list.current.children[active]?.scrollIntoView({ block: "nearest" }), [active]);

  function onInput(event) {
    setTyped(event.target.value);
    setIndex(0);
  }

  function onKeyDown(event) {
    if (event.isComposing || event.keyCode === IME_KEY_CODE || options.length === 0) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setIndex((active + step + options.length) % options.length);
    else if (event.key !== "Enter") return;
    else if (!searching || active < commands.length) options[active].pick();
    event.preventDefault();
  }

  const nothing = words && !problem && options.length === 0;
  return html`
    <${Dialog} title=${gettext("Search")} onClose=${onClose}>
      <div class="palette">
        <input type="text" class="wide" role="combobox" dir="auto" maxlength="200" autocomplete="off" value=${typed}
          aria-label=${gettext("Search chats and commands")} placeholder=${gettext("Search chats and commands")}
          aria-expanded=${options.length > 0} aria-controls=${id} aria-activedescendant=${active < 0 ? undefined : `${id}-${active}`}
          onInput=${onInput} onKeyDown=${onKeyDown} />
        <${Problem} text=${problem} />
        <p role="status">${nothing && (searching ? gettext("Searching…") : gettext("Nothing matches. Try fewer or other words."))}</p>
        <ul ref=${list} id=${id} role="listbox" aria-label=${gettext("Results")} aria-busy=${searching} hidden=${options.length === 0}>
          ${options.map(
            ({ body, pick }, at) => html`
              <li id=${`${id}-${at}`} role="option" aria-selected=${at === active} onClick=${pick} onPointerMove=${() => setIndex(at)}>
                ${body}
              </li>
            `,
          )}
        </ul>
      </div>
    <//>
  `;
}

const Command = ({ icon, label, keys }) => html`
  <${Icon} name=${icon} /><span class="name">${label}</span>${keys && html`<${Keys} keys=${keys} />`}
`;

function Result({ thread }) {
  const { match, active_at } = thread;
  const snippet = match?.snippet.map(({ text, hit }) => (hit ? html`<mark>${text}</mark>` : text));
  return html`
    <span class="name clipped"><bdi>${match && !match.message ? snippet : nameOf(thread)}</bdi></span>
    <time datetime=${active_at}>${DAY.format(new Date(active_at))}</time>
    ${match?.message && html`<p class="snippet" dir="auto">${match.file && html`<bdi class="source">${match.file}</bdi>`}${snippet}</p>`}
  `;
}
