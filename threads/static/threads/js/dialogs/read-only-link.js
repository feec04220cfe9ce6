import { request, threadPath } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { CopyButton } from "../ui/copy-button.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** For the other members, who learn that there is a link but not its address. */
export function LinkNotice({ signedIn }) {
  return html`
    <section class="link">
      <h3>${gettext("Read-only link")}</h3>
      <p class="muted">
        ${signedIn
          ? gettext("This chat has a link. Anyone with it who is signed in can read the text, later messages too. Only an owner can see or revoke it.")
          : gettext("This chat has a link. Anyone with it can read the text, later messages too, without signing in. Only an owner can see or revoke it.")}
      </p>
    </section>
  `;
}

/** For an owner: makes, shows and revokes the thread's link. `linked` and `restricted` tell when another owner has done so. */
export function ReadOnlyLink({ thread, linked, restricted }) {
  const [url, setUrl] = useState(null);
  const [signedIn, setSignedIn] = useState(false);
  const { run, working, problem } = useAction();
  const send = (method, body) =>
    run(async () => {
      const link = await request(method, threadPath(thread, "link/"), body);
      setUrl(link?.url);
      if (link?.url) setSignedIn(Boolean(link.signed_in));
    });

  async function restrict({ target: { checked } }) {
    setSignedIn(checked);
    if (url && !(await send("POST", { signed_in: checked }))) setSignedIn(!checked);
  }

  useEffect(() => void send("GET"), [thread, linked, restricted]);
  return html`
    <section class="link">
      <h3>${gettext("Read-only link")}</h3>
      <p class="muted">
        ${signedIn
          ? gettext("Anyone with the link who is signed in can read this chat’s text, later messages too.")
          : gettext("Anyone with the link can read this chat’s text, later messages too, without signing in.")}
      </p>
      <label class="readers"><input type="checkbox" checked=${signedIn} onChange=${restrict} />${gettext("Only for people who are signed in")}</label>
      <div class="address">
        ${url && html`<input readonly dir="ltr" aria-label=${gettext("Read-only link")} value=${url} onFocus=${(event) => event.target.select()} />`}
        ${url && html`<${CopyButton} text=${url} />`}
        <button key="switch" aria-disabled=${working} onClick=${() => working || (url ? send("DELETE") : send("POST", { signed_in: signedIn }))}>
          ${url ? gettext("Revoke") : gettext("Create link")}
        </button>
      </div>
      <${Problem} text=${problem} />
    </section>
  `;
}
