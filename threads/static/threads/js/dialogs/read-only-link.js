import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { CopyButton } from "../ui/copy-button.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** For the other members, who learn that there is a link but not its address. */
export const LinkNotice = () => html`
  <section class="link">
    <h3>${gettext("Read-only link")}</h3>
    <p class="muted">${gettext("This chat has a link. Anyone with it can read the text, later messages too, without signing in. Only an owner can see or revoke it.")}</p>
  </section>
`;

/** For an owner: makes, shows and revokes the thread's link. `linked` tells when another owner has done so. */
export function ReadOnlyLink({ thread, linked }) {
  const [url, setUrl] = useState(null);
  const { run, working, problem } = useAction();
  const send = (method) => run(async () => setUrl((await request(method, threadPath(thread, "link/")))?.url));
  useEffect(() => void send("GET"), [thread, linked]);
  return html`
    <section class="link">
      <h3>${gettext("Read-only link")}</h3>
      <p class="muted">${gettext("Anyone with the link can read this chat’s text, later messages too, without signing in.")}</p>
      <div class="address">
        ${url && html`<input readonly dir="ltr" aria-label=${gettext("Read-only link")} value=${url} onFocus=${(event) => event.target.select()} />`}
        ${url && html`<${CopyButton} text=${url} />`}
        <button key="switch" aria-disabled=${working} onClick=${() => working || send(url ? "DELETE" : "POST")}>
          ${url ? gettext("Revoke") : gettext("Create link")}
        </button>
      </div>
      <${Problem} text=${problem} />
    </section>
  `;
}
