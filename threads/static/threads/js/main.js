import { App } from "./app/app.js";
import { startNotifications } from "./app/notifications.js";
import * as tab from "./app/tab.js";
import { html, render } from "./base/preact.js";
import { TabContext } from "./base/tab-context.js";
import { overlay } from "./search/commands.js";
import { placeAnnouncements } from "./ui/announce.js";
import { ignoreDoubleClicks } from "./ui/double-clicks.js";

const context = { ...tab, openAgents: () => overlay.show("agents") };
render(html`<${TabContext.Provider} value=${context}><${App} /><//>`, document.getElementById("app"));
placeAnnouncements(document.body);
ignoreDoubleClicks(window);
startNotifications();
tab.socket.connect();
