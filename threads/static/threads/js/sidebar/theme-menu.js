import { config } from "../base/config.js";
import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { Menu } from "../ui/menu.js";

const THEMES = { system: gettext("System"), light: gettext("Light"), dark: gettext("Dark") };
const YEAR_SECONDS = 365 * 86_400;

/** The choice is a cookie, so that the server can send each page in its colours, with no flash of the others. */
export function ThemeMenu() {
  const root = document.documentElement;
  const [current, setCurrent] = useState(root.dataset.theme ?? "system");

  function choose(theme) {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
    document.cookie = `theme=${theme}; path=${config.base}; max-age=${YEAR_SECONDS}; samesite=lax`;
    root.dataset.theme = theme;
    setCurrent(theme);
  }

  return html`
    <${Menu} icon="theme" label=${gettext("Theme")}>
      ${Object.entries(THEMES).map(
        ([theme, name]) => html`
          <button type="button" aria-pressed=${theme === current} onClick=${() => choose(theme)}><${Icon} name="check" />${name}</button>
        `,
      )}
    <//>
  `;
}
