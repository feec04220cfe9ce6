/** Our page's style sheets, fitted to a box in somebody else's page. */

const IN_THE_BOX = ["tokens", "base", "layout", "transcript", "versions", "catching-up", "comparison", "markdown", "composer", "cards", "dock", "mentions", "attachments", "sources", "blocks"];
/** Menus and dialogs lie over the whole window, and keep its measures. */
const OVER_THE_PAGE = ["overlays", "sharing", "dialogs", "personal", "embed"];

async function read(name) {
  const response = await fetch(new URL(`../../css/${name}.css`, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} answered with ${response.status}.`);
  return response.text();
}

/** What our page measures against the window is measured against the chat. */
const boxed = (css) => css.replace(/(?<=\d)d?vh\b/g, "cqh").replace(/@media(?= \((?:width|height) )/g, "@container");

/** The size of text that the person chose in their browser. */
function preferredFontSize() {
  const probe = document.createElement("div");
  probe.style.setProperty("font", "medium serif", "important");
  document.head.append(probe);
  const size = parseFloat(getComputedStyle(probe).fontSize);
  probe.remove();
  return size;
}

/** One sheet for all chats. Even in a shadow root a rem is the host's, which is often 10px, so none is left. */
export async function loadStyles() {
  const parts = await Promise.all([...IN_THE_BOX.map((name) => read(name).then(boxed)), ...OVER_THE_PAGE.map(read)]);
  const size = preferredFontSize();
  const sheet = new CSSStyleSheet();
  return sheet.replace(parts.join("\n").replace(/(\d*\.?\d+)rem\b/g, (_, rems) => `${rems * size}px`));
}
