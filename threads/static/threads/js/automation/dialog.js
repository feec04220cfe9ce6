import { requestAll } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useRef, useState } from "../base/preact.js";
import { CopyButton } from "../ui/copy-button.js";
import { Dialog } from "../ui/dialog.js";
import { Problem } from "../ui/problem.js";
import { Details, isDone, labelOf } from "./details.js";
import { AutomationForm } from "./form.js";
import { inWords, momentOf } from "./timing.js";

const REFRESH_MS = 4000;
const SECTIONS = [
  { kind: "schedules", title: gettext("Schedules"), add: gettext("New schedule"), empty: gettext("A schedule sends a prompt for you, once or regularly.") },
  { kind: "triggers", title: gettext("Triggers"), add: gettext("New trigger"), empty: gettext("A trigger sends a prompt when another program posts to its URL.") },
];

export function AutomationDialog({ onClose }) {
  const [lists, setLists] = useState(null);
  const [problem, setProblem] = useState(null);
  const [opened, setOpened] = useState(null);
  const [edited, setEdited] = useState(null);
  const [url, setUrl] = useState(null);
  const loads = useRef(0);

  async function load() {
    const mine = ++loads.current;
    try {
      const [schedules, triggers] = await Promise.all(SECTIONS.map(({ kind }) => requestAll(`${kind}/`)));
      if (mine === loads.current) setLists({ schedules, triggers });
      setProblem(null);
    } catch (error) {
      setProblem(error.message);
    }
  }

  useEffect(() => {
    if (location.hash === "#schedules") history.replaceState(history.state, "", location.pathname + location.search);
    load();
    const timer = setInterval(() => document.hidden || load(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);

  async function changed(answer) {
    await load();
    if (answer?.url) setUrl(answer.url);
  }

  function saved(answer) {
    setOpened(answer.id);
    return changed(answer);
  }

  const row = (kind, automation) => html`
    <li key=${automation.id}>
      <button class="quiet headline" aria-expanded=${opened === automation.id} onClick=${() => setOpened(opened === automation.id ? null : automation.id)}>
        <bdi class="clipped">${labelOf(automation)}</bdi>
        <small class="muted">${[kind === "schedules" && inWords(automation), stateOf(automation)].filter(Boolean).join(" · ")}</small>
      </button>
      ${opened === automation.id &&
      html`<div class="opened">
        <${Details} kind=${kind} automation=${automation} onChanged=${changed} onEdit=${() => setEdited({ kind, saved: automation })} onLeave=${onClose} />
      </div>`}
    </li>
  `;
  const section = ({ kind, title, add, empty }) => html`
    <section key=${kind}>
      <header><h3>${title}</h3><button onClick=${() => setEdited({ kind, saved: {} })}>${add}</button></header>
      ${lists?.[kind].length === 0 && html`<p class="muted">${empty}</p>`}
      <ul>${lists?.[kind].map((automation) => row(kind, automation))}</ul>
    </section>
  `;
  return html`
    <${Dialog} title=${gettext("Schedules and triggers")} onClose=${onClose}>
      <div class="automation"><${Problem} text=${problem} />${SECTIONS.map(section)}</div>
    <//>
    ${edited && html`<${AutomationForm} ...${edited} onSaved=${saved} onClose=${() => setEdited(null)} />`}
    ${url && !edited && html`<${UrlDialog} url=${url} onClose=${() => setUrl(null)} />`}
  `;
}

function stateOf(automation) {
  if (automation.paused) return gettext("Paused");
  if (automation.failures > 0) return gettext("The last run failed");
  if (isDone(automation)) return gettext("Done");
  if (automation.cron) return fill(gettext("Next: %(time)s"), { time: momentOf(automation.next_at) });
  return automation.at ? "" : gettext("Listening");
}

const UrlDialog = ({ url, onClose }) => html`
  <${Dialog} title=${gettext("The trigger’s URL")} onClose=${onClose}>
    <p>${gettext("Post JSON to it. Whoever has it can run this prompt as you, so keep it secret. It is shown only now.")}</p>
    <div class="trigger-url">
      <input readonly dir="ltr" aria-label=${gettext("URL")} value=${url} onFocus=${({ target }) => target.select()} />
      <${CopyButton} text=${url} />
    </div>
    <footer><button class="primary" onClick=${onClose}>${gettext("Done")}</button></footer>
  <//>
`;
