import { gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useState, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";

/** Says so while the socket is lost, or the server's disk is full. */
export function Connection({ inThread }) {
  const { status, stalled } = useWatch(useTab().socket);
  const [online, setOnline] = useState(navigator.onLine);
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const type of ["online", "offline"]) addEventListener(type, () => setOnline(navigator.onLine), { signal: listening.signal });
    return () => listening.abort();
  }, []);
  const offline = inThread
    ? gettext("You’re offline. What you send will go once you’re back.")
    : gettext("You’re offline. Your draft is kept, to send once you’re back.");
  const note = online ? gettext("Reconnecting…") : offline;
  return html`
    <div role="status" class="connection">
      ${status === "lost" && html`<p><span class="spinner"></span>${note}</p>`}
      ${status === "open" && stalled.size > 0 && html`<p>${gettext("The server’s disk is full. Answers go on once it has room.")}</p>`}
    </div>
  `;
}
