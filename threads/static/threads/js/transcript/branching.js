import { request, threadPath } from "../base/api.js";
import { Observable } from "../base/observable.js";
import { html, useEffect, useWatch } from "../base/preact.js";
import { onDemand } from "../ui/on-demand.js";

/** @import { View } from "../live/view.js" */

const StopDialog = onDemand(() => import("./stop-dialog.js"), "StopDialog", { opens: true });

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
  const { settle } = useWatch(warning);
  useEffect(() => () => warning.view === view && warning.settle?.(false), []);
  if (!settle || warning.view !== view) return null;
  return html`<${StopDialog} view=${view} onAgree=${() => settle(true)} onClose=${() => settle(false)} />`;
}
