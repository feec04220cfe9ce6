import { request, threadPath } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { Problem } from "../ui/problem.js";
import { useAction } from "../ui/use-action.js";

/** @import { View } from "../live/view.js" */

const PAUSE_MS = 200;
const LOOKED_UP = 5;
const CODE = /```.*?(?:```|$)|`[^`\n]+`/gs;
const NAME = /(?<![\p{L}\p{N}_@/])@([\p{L}\p{N}_](?:[\p{L}\p{N}_.@+-]{0,148}[\p{L}\p{N}_])?)/gu;

/** The username that was meant, if there is one. A search tells that person nothing. */
async function lookUp(typed) {
  const { results } = await request("GET", `people/?${new URLSearchParams({ q: typed })}`).catch(() => ({ results: [] }));
  const alike = results.map(({ username }) => username).filter((name) => name.toLowerCase() === typed.toLowerCase());
  return alike.includes(typed) ? [typed] : alike.slice(0, 1);
}

/**
 * Says whom `text` names that can't read it, and lets an owner add them. `onFound` gets their usernames.
 * @param {{view: View, text: string, onFound: (names: string[]) => void}} props
 */
export function Outsiders({ view, text, onFound }) {
  const [people, setPeople] = useState([]);
  const { run, working, problem } = useAction();
  const members = new Set(view.state.members.map(({ username }) => username.toLowerCase()));
  const named = new Set([...text.replace(CODE, " ").matchAll(NAME)].map(([, name]) => name));
  const strange = [...named].filter((name) => !members.has(name.toLowerCase())).slice(0, LOOKED_UP);

  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const found = [...new Set((await Promise.all(strange.map(lookUp))).flat())];
      if (!wanted) return;
      setPeople(found);
      onFound(found);
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [strange.join(" ")]);

  const add = (username) => run(() => request("POST", threadPath(view.id, "members/"), { username, role: "editor" }));
  const shown = people.filter((name) => strange.some((typed) => typed.toLowerCase() === name.toLowerCase()));
  return html`
    <div role="status">
      ${shown.map(
        (name) => html`<p key=${name} class="outsider">
          <span>${fill(gettext("%(name)s is not in this chat, and is told nothing."), { name })}${" "}
            ${view.role === "owner" ? gettext("A member can read all of it.") : gettext("An owner can add them.")}</span>
          ${view.role === "owner" &&
          html`<button type="button" disabled=${working} onClick=${() => add(name)}>${fill(gettext("Add %(name)s as an editor"), { name })}</button>`}
        </p>`,
      )}
    </div>
    <${Problem} text=${problem} />
  `;
}
