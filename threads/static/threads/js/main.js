import { watchForAlerts } from "./components/alerts.js";
import { App } from "./components/app.js";
import { ignoreDoubleClicks } from "./double-clicks.js";
import { html, render } from "./preact.js";
import { socket } from "./tab.js";

render(html`<${App} />`, document.getElementById("app"));
ignoreDoubleClicks();
watchForAlerts();
socket.connect();
