import { request } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

const DAY = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });

/** A person's sign-ins to MCP servers. It draws nothing where no server asks for one. */
export function SignIns() {
  const [servers, setServers] = useState([]);
  /** The server whose issuer didn't confirm that its tokens are revoked. */
  const [unrevoked, setUnrevoked] = useState(null);
  const { run, problem } = useAction();
  const load = async () => setServers((await request("GET", "sign-ins/")).results);

  // Signing in happens in another tab.
  useEffect(() => {
    const reload = () => void run(load);
    reload();
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, []);

  async function signOut(server) {
    const { revoked } = await request("DELETE", `sign-ins/${server}/`);
    setUnrevoked(revoked ? null : server);
    await load();
  }

  function state({ server, signed_in_at: since, needed }) {
    if (!since) return server === unrevoked ? gettext("Signed out here. Withdraw this site’s access in that account too.") : gettext("Not signed in");
    return needed ? gettext("It asks you to sign in again") : fill(gettext("Signed in on %(day)s"), { day: DAY.format(new Date(since)) });
  }

  const row = (each) => html`
    <li key=${each.server}>
      <div><span>${each.server}</span><small class="muted" role="status">${state(each)}</small></div>
      ${(!each.signed_in_at || each.needed) &&
      html`<a class="button" href=${each.url} target="_blank" aria-label=${fill(gettext("Sign in to %(server)s"), each)}>${gettext("Sign in")}</a>`}
      ${each.signed_in_at &&
      html`<button type="button" aria-label=${fill(gettext("Sign out of %(server)s"), each)} onClick=${() => run(() => signOut(each.server))}>
        ${gettext("Sign out")}
      </button>`}
    </li>
  `;
  return html`
    ${servers.length > 0 && html`<header><h3>${gettext("Sign-ins for tools")}</h3></header><ul>${servers.map(row)}</ul>`}
    <${Problem} text=${problem} />
  `;
}
