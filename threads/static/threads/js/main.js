import { App } from "./app/app.js";
import { startNotifications } from "./app/notifications.js";
import * as tab from "./app/tab.js";
import { html, render } from "./base/preact.js";
import { TabContext } from "./base/tab-context.js";
import { placeAnnouncements } from "./ui/announce.js";
import { ignoreDoubleClicks } from "./ui/double-clicks.js";

render(html`<${TabContext.Provider} value=${tab}><${App} /><//>`, document.getElementById("app"));
placeAnnouncements(document.body);
ignoreDoubleClicks(window);
startNotifications();
tab.socket.connect();
