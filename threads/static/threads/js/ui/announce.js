const KEPT_MS = 10_000;

const region = Object.assign(document.createElement("div"), { className: "visually-hidden announcements", ariaLive: "polite" });

/** A live region must be in the page before its text is. */
export const placeAnnouncements = (parent) => parent?.append(region);

/** Has a screen reader say something once, after whatever it is saying. */
export function announce(text) {
  if (document.ariaNotify) return document.ariaNotify(text);
  const line = Object.assign(document.createElement("p"), { textContent: text });
  region.append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}
