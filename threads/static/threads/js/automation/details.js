import { request } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { messageUrl } from "../base/urls.js";
import { DeleteDialog } from "../dialogs/delete-dialog.js";
import { FormDialog } from "../dialogs/form-dialog.js";
import { Link } from "../ui/link.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";
import { momentOf } from "./timing.js";

const RUNS_AT_FIRST = 5;
const MOST_RUNS = 100;
const STATUSES = {
  running: gettext("Running"),
  finished: gettext("Finished"),
  failed: gettext("Failed"),
  cancelled: gettext("Stopped"),
  skipped: gettext("Skipped"),
};

/** What an opened row shows. Each new `automation` object has its runs fetched again. */
export function Details({ kind, automation, onChanged, onEdit, onLeave }) {
  const path = `${kind}/${automation.id}/`;
  const [runs, setRuns] = useState(null);
  const [limit, setLimit] = useState(RUNS_AT_FIRST);
  const [unread, setUnread] = useState(null);
  const [asking, setAsking] = useState(null);
  const { run, working, problem } = useAction();
  useEffect(() => {
    let wanted = true;
    request("GET", `${path}runs/?limit=${limit}`).then(
      (page) => {
        if (wanted) setRuns(page);
        setUnread(null);
      },
      (error) => setUnread(error.message),
    );
    return () => (wanted = false);
  }, [automation, limit]);

  const send = async (method, rest, body) => onChanged(await request(method, path + rest, body));
  // A disabled button would lose the focus.
  const act = (method, rest, body) => () => working || run(() => send(method, rest, body));
  const { paused, upcoming = [] } = automation;
  const stopAsking = () => setAsking(null);
  return html`
    <p class="words" dir="auto" tabindex="0">${automation.text}</p>
    ${automation.pause_reason && html`<p dir="auto">${automation.pause_reason}</p>`}
    <div class="buttons">
      ${kind === "schedules" && html`<button onClick=${act("POST", "runs/")}>${gettext("Run now")}</button>`}
      ${!isDone(automation) && html`<button onClick=${act("PATCH", "", { paused: !paused })}>${paused ? gettext("Resume") : gettext("Pause")}</button>`}
      ${kind === "triggers" && html`<button onClick=${() => setAsking("rotate")}>${gettext("New URL")}</button>`}
      <button onClick=${onEdit}>${gettext("Edit")}</button>
      <button onClick=${() => setAsking("delete")}>${gettext("Delete")}</button>
    </div>
    <${Problem} text=${problem ?? unread} />
    ${upcoming.length > 0 && html`<h4>${gettext("Next runs")}</h4><ul>${upcoming.map((time) => html`<li key=${time}>${momentOf(time)}</li>`)}</ul>`}
    ${runs?.results.length > 0 &&
    html`<h4>${gettext("Past runs")}</h4><ul>${runs.results.map((each) => html`<${Run} key=${each.id} run=${each} onLeave=${onLeave} />`)}</ul>`}
    ${runs?.next && limit < MOST_RUNS && html`<button class="quiet" onClick=${() => setLimit(MOST_RUNS)}>${gettext("Show more")}</button>`}
    ${asking === "delete" &&
    html`<${DeleteDialog} title=${fill(gettext("Delete “%(name)s”?"), { name: labelOf(automation) })} onDelete=${() => send("DELETE", "")} onClose=${stopAsking}>
      ${gettext("It won’t run again. Its chats stay.")}
    <//>`}
    ${asking === "rotate" &&
    html`<${FormDialog} title=${gettext("Replace the URL?")} action=${gettext("Replace")} onSave=${() => send("POST", "rotate/")} onClose=${stopAsking}>
      <p>${gettext("The old one stops working at once.")}</p>
    <//>`}
  `;
}

export const labelOf = ({ name, text }) => name || (text.length > 60 ? `${text.slice(0, 60)}…` : text);
export const isDone = ({ paused, next_at }) => !paused && next_at === null;

function Run({ run: { status, detail, thread, message, created_at }, onLeave }) {
  const time = momentOf(created_at);
  return html`
    <li data-status=${status}>
      ${thread ? html`<${Link} href=${messageUrl(thread, message)} onClickCapture=${onLeave}>${time}<//>` : time}
      <span>${STATUSES[status]}</span>
      ${detail && html`<small class="muted" dir="auto">${detail}</small>`}
    </li>
  `;
}
