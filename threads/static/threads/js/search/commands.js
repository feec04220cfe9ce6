/** What the palette offers and the keyboard does. */

import { askToNotify, canAskToNotify } from "../app/notifications.js";
import { router } from "../app/tab.js";
import { gettext } from "../base/i18n.js";
import { Observable } from "../base/observable.js";

const APPLE = /Mac|iPhone|iPad/.test(navigator.platform);

/** Which of "palette" and "shortcuts" is `shown`, if any. */
class Overlay extends Observable {
  shown = null;

  show(name) {
    this.shown = name;
    this.changed();
  }
}
export const overlay = new Overlay();

function stepThroughChats(step) {
  const links = [...document.querySelectorAll(".sidebar nav a[href*='/t/']")];
  links[links.findIndex((link) => link.hasAttribute("aria-current")) + step]?.click();
}

const focusComposer = () => document.querySelector(".composer textarea")?.focus();

/** `keys` are modifiers and then a `KeyboardEvent.key`. Only a command with an `icon` is in the palette. */
export const COMMANDS = [
  { label: gettext("Search and commands"), keys: ["Mod", "K"], run: () => overlay.show(overlay.shown === "palette" ? null : "palette") },
  { label: gettext("New chat"), icon: "plus", keys: ["Mod", "Shift", "O"], run: () => router.go(null) },
  { label: gettext("Previous chat"), keys: ["Alt", "ArrowUp"], run: () => stepThroughChats(-1) },
  { label: gettext("Next chat"), keys: ["Alt", "ArrowDown"], run: () => stepThroughChats(1) },
  { label: gettext("Go to the message box"), keys: ["Shift", "Escape"], run: focusComposer },
  { label: gettext("Keyboard shortcuts"), icon: "keyboard", keys: ["Mod", "/"], run: () => overlay.show("shortcuts") },
  { label: gettext("Your agents"), icon: "person", run: () => overlay.show("agents") },
  { label: gettext("Schedules and triggers"), icon: "again", run: () => overlay.show("schedules") },
  { label: gettext("Turn on notifications"), icon: "bell", offered: canAskToNotify, run: askToNotify },
];

const SIGNS = { Mod: APPLE ? "⌘" : "Ctrl", Alt: APPLE ? "⌥" : "Alt", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
export const signOf = (key) => SIGNS[key] ?? key;

function presses(event, keys) {
  const key = keys.at(-1);
  // A layout may have no Latin letters, or need Shift for a slash.
  const typed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  return (
    typed.toLowerCase() === key.toLowerCase() &&
    (APPLE ? event.metaKey : event.ctrlKey || event.metaKey) === keys.includes("Mod") &&
    event.altKey === keys.includes("Alt") &&
    (key === "/" || event.shiftKey === keys.includes("Shift"))
  );
}

/** Returns true if the key was a shortcut. */
export function runShortcut(event) {
  // Autofill sends a keydown without a key. Alt and an arrow move the caret in text, and open a select.
  if (!event.key || event.isComposing || (event.altKey && event.target.value)) return;
  if (!overlay.shown && document.querySelector("dialog[open]")) return;
  const command = COMMANDS.find(({ keys }) => keys && presses(event, keys));
  if (!command) return;
  event.preventDefault();
  if (command !== COMMANDS[0]) overlay.show(null);
  command.run();
  return true;
}
