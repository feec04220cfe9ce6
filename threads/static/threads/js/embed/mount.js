import "./libraries.js";
import { request } from "../base/api.js";
import { config } from "../base/config.js";
import { embedding } from "../base/embedding.js";
import { html, render } from "../base/preact.js";
import { TabContext } from "../base/tab-context.js";
import * as objects from "../live/tab-objects.js";
import { ignoreDoubleClicks } from "../ui/double-clicks.js";
import { BoxRouter } from "./box-router.js";
import { Chat, page } from "./chat.js";

/** @import { PageConfig } from "../types.js" */

function updatePage(changes) {
  Object.assign(page, changes).changed();
}

embedding.onSignedOut = () => updatePage({ signedOut: true });
// A browser hides why a handshake was refused. A request finds out whether the person is signed out.
objects.socket.on("lost", ({ failures }) => failures > 0 && request("GET", "agents/?limit=1").catch(() => {}));
objects.socket.connect();

/** To the host, a key in our text box seems pressed outside any field, and would set off its one-letter shortcuts. */
function keepOwnKeys(event) {
  const ours = event.key === "Escape" ? "dialog, .menu, .prompt-editor, [aria-controls]" : "textarea, input, select, dialog, .menu";
  if (!event.ctrlKey && !event.metaKey && event.target.closest(ours)) event.stopPropagation();
}

/**
 * Draws a thread in a shadow root, until the result is called.
 * @param {ShadowRoot} root
 * @param {string} thread
 * @param {PageConfig} given what the server said with this chat, which may be long after the first
 */
export function mount(root, thread, given) {
  if (given.username === config.username) config.csrfToken = given.csrfToken;
  else embedding.onSignedOut();

  const box = Object.assign(document.createElement("div"), { className: "embedded", lang: config.language, dir: config.direction });
  const others = () => page.boxes.filter((other) => other !== box);
  for (const type of ["pointerdown", "focusin"]) box.addEventListener(type, () => page.boxes.at(-1) !== box && updatePage({ boxes: [...others(), box] }));
  for (const type of ["keydown", "keypress", "keyup"]) box.addEventListener(type, keepOwnKeys);
  ignoreDoubleClicks(box);
  updatePage({ boxes: [box, ...others()] });
  root.replaceChildren(box);

  const tellHost = (id) => root.host.dispatchEvent(new CustomEvent("threads-chat:idle", { bubbles: true, detail: { thread: id } }));
  const router = new BoxRouter(thread, tellHost);
  render(html`<${TabContext.Provider} value=${{ ...objects, router, embedded: true }}><${Chat} box=${box} router=${router} /><//>`, box);
  return () => {
    render(null, box);
    router.close();
    box.remove();
    updatePage({ boxes: others() });
  };
}
