import { request } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { Avatar } from "../ui/icon.js";

/** @typedef {{username?: string, group?: string}} Named A person or a group. */

const PAUSE_MS = 120;

export const nameOf = (named) => named.username ?? named.group;
export const keyOf = (named) => (named.group === undefined ? `@${named.username}` : `#${named.group}`);
const folded = (name) => name.trim().replace(/^@/, "").toLowerCase();

/** @returns {Promise<Named[]>} */
async function find(text) {
  const read = async (list, limit) => (await request("GET", `${list}/?limit=${limit}&q=${encodeURIComponent(text)}`)).results;
  const [people, groups] = await Promise.all([read("people", 5), read("groups", 3)]);
  return [...people, ...groups.map(({ name }) => ({ group: name }))];
}

/** What a name means that was typed and not picked: a person, unless only a group has it. */
export async function meaningOf(text) {
  const same = (await find(text)).find((named) => folded(nameOf(named)) === folded(text));
  return same?.group === undefined ? { username: text } : { group: text };
}

/** A field that offers people and groups while one types. `onChange` gets its text, and the offer if one was picked. */
export function PeoplePicker({ text, onChange }) {
  const [open, setOpen] = useState(false);
  const [{ offers, active }, setFound] = useState({ offers: /** @type {Named[]} */ ([]), active: -1 });
  const wanted = open && Boolean(text.trim());
  useEffect(() => {
    setFound((now) => ({ offers: wanted ? now.offers : [], active: -1 }));
    if (!wanted) return;
    let current = true;
    // Without offers, a name can still be typed in full.
    const look = () => find(text).catch(() => []).then((offers) => current && setFound({ offers, active: -1 }));
    const timer = setTimeout(look, PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [text, wanted]);
  const shown = wanted && offers.length > 0;
  useEffect(() => void document.getElementById(`people-offer-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  function pick(named) {
    setOpen(false);
    onChange(nameOf(named), named);
  }

  function onInput({ target }) {
    setOpen(true);
    onChange(target.value, null);
  }

  function onKeyDown(event) {
    if (!shown || event.isComposing) return;
    if (event.key === "ArrowDown") setFound({ offers, active: (active + 1) % offers.length });
    else if (event.key === "ArrowUp") setFound({ offers, active: (active < 1 ? offers.length : active) - 1 });
    else if (event.key === "Enter" && active >= 0) pick(offers[active]);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return html`
    <input name="username" role="combobox" required autocomplete="off" autocapitalize="none" spellcheck=${false} dir="auto"
      aria-label=${gettext("Username or group")} placeholder=${gettext("Username or group")} aria-autocomplete="list"
      aria-expanded=${shown} aria-controls="people-offers" aria-activedescendant=${shown && active >= 0 ? `people-offer-${active}` : undefined}
      value=${text} onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${() => setOpen(false)} />
    <ul id="people-offers" class="people-offers" role="listbox" aria-label=${gettext("People and groups")} hidden=${!shown}
      onMouseDown=${(event) => event.preventDefault()}>
      ${offers.map(
        (named, index) => html`
          <li key=${keyOf(named)} id=${`people-offer-${index}`} role="option" aria-selected=${index === active} onClick=${() => pick(named)}>
            <${Avatar} name=${nameOf(named)} />
            <bdi class="clipped">${nameOf(named)}</bdi>
            ${named.group !== undefined && html`<span class="origin">${gettext("Group")}</span>`}
          </li>
        `,
      )}
    </ul>
  `;
}
