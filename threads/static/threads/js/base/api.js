/** The REST API. A request that fails throws an error whose message can be shown to the person, with the `status`. */
import { config } from "./config.js";
import { embedding } from "./embedding.js";
import { fill, gettext } from "./i18n.js";

export const apiUrl = (path) => `${config.base}api/v1/${path}`;
export const threadPath = (id, rest = "") => `threads/${encodeURIComponent(id)}/${rest}`;
export const projectPath = (id, rest = "") => `projects/${encodeURIComponent(id)}/${rest}`;

export const signsOut = ({ target: form }) => Boolean(config.logout) && form.getAttribute("action") === config.logout;

/** A second navigation would abort the first: several requests can fail at once, and signing out closes the socket. */
let leaving = false;
addEventListener("submit", (event) => (leaving ||= signsOut(event)));
addEventListener("pageshow", ({ persisted }) => (leaving &&= !persisted));

export function signInAgain() {
  if (embedding.onSignedOut) return embedding.onSignedOut();
  if (leaving) return;
  leaving = true;
  if (!config.login) return location.reload();
  const login = new URL(config.login, location.href);
  login.searchParams.set("next", login.origin === location.origin ? location.pathname + location.search : location.href);
  location.assign(login);
}

export async function request(method, path, body) {
  const response = await fetch(apiUrl(path), {
    method,
    headers: { Accept: "application/json", "Content-Type": "application/json", [config.csrfHeader]: config.csrfToken },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error(gettext("The server can’t be reached. Try again in a moment."));
  });
  if (response.status === 401) signInAgain();
  if (!response.ok) throw Object.assign(new Error(await explain(response)), { status: response.status });
  return response.status === 204 ? null : response.json();
}

/** The results of every page of a list. */
export async function requestAll(path) {
  const results = [];
  for (let query = "?limit=100"; query; ) {
    const page = await request("GET", `${path}${query}`);
    results.push(...page.results);
    query = page.next && new URL(page.next).search;
  }
  return results;
}

async function explain(response) {
  const failure = await response.json().catch(() => null);
  return reasonOf(failure) || fill(gettext("The server answered with error %(status)s."), response);
}

/** Why the API refused, in words for people: where there are `fields`, the `detail` may lead with their names. */
export const reasonOf = (failure) => Object.values(failure?.fields ?? {}).flat().join(" ") || failure?.detail;
