import { config } from "../base/config.js";
import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";

/** @import { ContextUse } from "../types.js" */

const lang = config.language;
const COUNT = new Intl.NumberFormat(lang, { notation: "compact" });
const PERCENT = new Intl.NumberFormat(lang, { style: "percent" });
const NEARLY_FULL = 0.8;

/**
 * How much of the model's window the thread takes; only a count where the window is unknown.
 * @param {{context: ContextUse | null}} props
 */
export function ContextGauge({ context }) {
  if (!context) return null;
  const used = COUNT.format(context.used);
  if (!context.window) {
    return html`<span class="gauge" title=${gettext("Context used")}>${fill(gettext("%(used)s tokens"), { used })}</span>`;
  }
  const share = Math.min(context.used / context.window, 1);
  const text = fill(gettext("%(used)s of %(window)s tokens"), { used, window: COUNT.format(context.window) });
  return html`
    <span class="gauge" role="meter" aria-label=${gettext("Context used")} aria-valuenow=${Math.round(share * 100)}
      aria-valuetext=${text} title=${`${gettext("Context used")}: ${text}`} data-full=${share >= NEARLY_FULL}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" />
        <circle cx="8" cy="8" r="6" pathLength="1" stroke-dasharray=${`${share} 1`} />
      </svg>
      <span>${PERCENT.format(share)}</span>
    </span>
  `;
}
