import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { Observable } from "../base/observable.js";
import { html, useEffect, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Dialog } from "../ui/dialog.js";

/** @import { View } from "../live/view.js" */

const BUSY = 409;

/** Unsent edits by message id. They outlive the editor, which goes when someone else changes the branch. */
export const edits = new Map();

/** `settle` takes the person's decision, while the warning is open over `view`. */
const warning = Object.assign(new Observable(), { settle: null, view: null });

function warn(view) {
  warning.settle?.(false);
  warning.view = view;
  return new Promise((resolve) => {
    warning.settle = (agreed) => {
      warning.settle = null;
      warning.changed();
      resolve(agreed);
    };
    warning.changed();
  });
}

/**
 * Posts a change of everyone's branch, and asks first if that stops an answer. Resolves to whether it was made.
 * @param {View} view
 */
export async function changeBranch(view, route, body) {
  const post = (ifBusy) => request("POST", threadPath(view.id, route), { ...body, if_busy: ifBusy });
  const { aside } = view;
  // The server refuses if an answer has begun that this tab hasn't heard of yet.
  let made = !view.busy && (await post("reject").catch((error) => (error.status === BUSY ? null : Promise.reject(error))));
  if (!made && (await warn(view))) made = await post("interrupt");
  if (made && aside) view.showLatest();
  return Boolean(made);
}

/** @param {{view: View}} props */
export function StopWarning({ view }) {
  const { username } = useTab();
  const { settle } = useWatch(warning);
  useEffect(() => () => warning.view === view && warning.settle?.(false), []);
  if (!settle || warning.view !== view) return null;
  const { messages } = view.state;
  const turn = messages.findLast(({ status }) => status === "streaming")?.turn;
  const author = messages.findLast((message) => message.role === "user" && message.turn === turn)?.author;
  const whose =
    author && author !== username
      ? fill(gettext("The agent is still answering %(author)s."), { author })
      : gettext("The agent is still answering.");
  return html`
    <${Dialog} title=${gettext("Stop the running answer?")} onClose=${() => settle(false)}>
      <p>${whose} ${gettext("Going on stops it for everyone. What it has written stays, in its own version.")}</p>
      <footer>
        <button onClick=${() => settle(false)}>${gettext("Cancel")}</button>
        <button class="destructive" onClick=${() => settle(true)}>${gettext("Stop it and go on")}</button>
      </footer>
    <//>
  `;
}
