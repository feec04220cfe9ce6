import { html } from "../base/preact.js";

/** @import { ThreadMessage } from "../types.js" */

const format = (options) => new Intl.DateTimeFormat(undefined, options);
const TODAY = format({ timeStyle: "short" });
const THIS_YEAR = format({ month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const EARLIER = format({ dateStyle: "medium", timeStyle: "short" });
const IN_FULL = format({ dateStyle: "full", timeStyle: "long" });

/**
 * A message's time in the reader's zone, with as much of the date as differs from today's.
 * @param {{message: ThreadMessage}} props
 */
export function SentAt({ message: { created_at: moment } }) {
  if (!moment) return null;
  const [then, now] = [new Date(moment), new Date()];
  const short = then.toDateString() === now.toDateString() ? TODAY : then.getFullYear() === now.getFullYear() ? THIS_YEAR : EARLIER;
  return html`<time dateTime=${moment} title=${IN_FULL.format(then)}>${short.format(then)}</time>`;
}
