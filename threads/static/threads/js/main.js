import { App } from "./app/app.js";
import { startNotifications } from "./app/notifications.js";
import { socket } from "./app/tab.js";
import { html, render } from "./base/preact.js";
import { ignoreDoubleClicks } from "./ui/double-clicks.js";

render(html`<${App} />`, document.getElementById("app"));
ignoreDoubleClicks();
startNotifications();
socket.connect();
