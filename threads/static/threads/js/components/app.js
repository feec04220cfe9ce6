import { gettext } from "../i18n.js";
import { html, useLayoutEffect, useState, useWatch } from "../preact.js";
import { router, socket } from "../tab.js";
import { IconButton } from "./icon.js";
import { NewChat } from "./new-chat.js";
import { Project } from "./project.js";
import { Sidebar } from "./sidebar.js";
import { Thread } from "./thread.js";
import { Toasts } from "./toast.js";

export function App() {
  const { view, project } = useWatch(router);
  // On a narrow screen the sidebar is a drawer.
  const [drawer, setDrawer] = useState(false);
  const closeDrawer = () => setDrawer(false);
  useLayoutEffect(() => router.watch(closeDrawer), []);

  const drawerButton = html`
    <${IconButton} icon="sidebar" label=${gettext("Show chats")} class="quiet drawer-button"
      aria-expanded=${drawer} onClick=${() => setDrawer(!drawer)} />
  `;
  return html`
    <div class="app" data-drawer=${drawer} onKeyDown=${(event) => event.key === "Escape" && closeDrawer()}>
      <main>
        <${Connection} />
        ${view
          ? html`<${Thread} key=${view} view=${view} drawerButton=${drawerButton} />`
          : project
            ? html`<${Project} key=${project} id=${project} drawerButton=${drawerButton} />`
            : html`<${NewChat} drawerButton=${drawerButton} />`}
      </main>
      <div class="scrim" onClick=${closeDrawer}></div>
      <${Sidebar} />
      <${Toasts} />
    </div>
  `;
}

function Connection() {
  const { status } = useWatch(socket);
  return html`
    <div role="status" class="connection">
      ${status === "lost" && html`<p><span class="spinner"></span>${gettext("Reconnecting…")}</p>`}
    </div>
  `;
}
