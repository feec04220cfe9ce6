import { gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useReducer, useWatch } from "../base/preact.js";
import { Icon } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { COMMANDS, overlay, runShortcut, signOf } from "./commands.js";

const Palette = onDemand(() => import("./palette.js"), "Palette", { styles: ["palette"], opens: true });
const Shortcuts = onDemand(() => import("./shortcuts.js"), "Shortcuts", { styles: ["palette"], opens: true });
const Agents = onDemand(() => import("../dialogs/agents-dialog.js"), "AgentsDialog", { styles: ["dialogs", "own-agents"], opens: true });
const Schedules = onDemand(() => import("../automation/dialog.js"), "AutomationDialog", { styles: ["automation"], opens: true });

export const SearchButton = () => html`
  <button class="quiet search-button" aria-haspopup="dialog" onClick=${() => overlay.show("palette")}>
    <${Icon} name="search" />${gettext("Search")}<span aria-hidden="true"><${Keys} keys=${COMMANDS[0].keys} /></span>
  </button>
`;

/** Listens for shortcuts, and shows the palette or the list of them. */
export function Commands() {
  const { shown } = useWatch(overlay);
  const [, refresh] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => {
    // The next key may come before the next frame, and belongs to the palette.
    const onKeyDown = (event) => runShortcut(event) && refresh(null);
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  const closer = (name) => () => overlay.shown === name && overlay.show(null);
  if (shown === "agents") return html`<${Agents} onClose=${closer(shown)} />`;
  if (shown === "schedules") return html`<${Schedules} onClose=${closer(shown)} />`;
  if (shown === "shortcuts") return html`<${Shortcuts} onClose=${closer(shown)} />`;
  return shown === "palette" && html`<${Palette} onClose=${closer(shown)} />`;
}

export const Keys = ({ keys }) => html`
  <span class="keys" dir="ltr">${keys.map((key) => html`<kbd>${signOf(key)}</kbd>`)}</span>
`;
