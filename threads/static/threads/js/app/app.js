import { gettext } from "../base/i18n.js";
import { html, useWatch } from "../base/preact.js";
import { Commands } from "../search/openers.js";
import { Sidebar } from "../sidebar/sidebar.js";
import { Connection } from "../ui/connection.js";
import { IconButton } from "../ui/icon.js";
import { onDemand } from "../ui/on-demand.js";
import { Toasts } from "../ui/toast.js";
import { NewChat } from "./new-chat.js";
import { router } from "./tab.js";
import { Thread } from "./thread.js";
import { useDrawer } from "./use-drawer.js";

const Project = onDemand(() => import("./project-screen.js"), "Project", { styles: ["project-screen", "dialogs"] });
const Inbox = onDemand(() => import("../inbox/screen.js"), "InboxScreen", { styles: ["cards", "inbox"] });

export function App() {
  const { view, project } = useWatch(router);
  const drawer = useDrawer();

  const drawerButton = html`
    <${IconButton} icon="sidebar" label=${gettext("Show chats")} class="quiet drawer-button"
      aria-expanded=${drawer.open} onClick=${drawer.show} />
  `;
  return html`
    <div class="app" data-drawer=${drawer.open} onKeyDown=${drawer.onKeyDown}>
      <main inert=${drawer.open}>
        <button class="skip primary" onClick=${() => skipTo("main .composer textarea, main .scroller")}>${gettext("Skip to writing")}</button>
        <button class="skip primary" onClick=${() => skipTo(".drawer-button, .sidebar .new-chat")}>${gettext("Skip to the sidebar")}</button>
        <${Connection} inThread=${Boolean(view)} />
        ${view
          ? html`<${Thread} key=${view} view=${view} drawerButton=${drawerButton} />`
          : project
            ? html`<${Project} key=${project} id=${project} drawerButton=${drawerButton} />`
            : html`<${router.inbox ? Inbox : NewChat} drawerButton=${drawerButton} />`}
      </main>
      <div class="scrim" onClick=${drawer.close}></div>
      <${Sidebar} />
      <${Commands} />
      <${Toasts} />
    </div>
  `;
}

/** Focuses the last match that is on the screen. */
const skipTo = (selector) => [...document.querySelectorAll(selector)].findLast((element) => element.offsetParent)?.focus();
