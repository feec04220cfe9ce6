import { config } from "../base/config.js";
import { gettext } from "../base/i18n.js";
import { element, note } from "./elements.js";

/**
 * A frame with the site's empty page, whose policy allows inline styles but no script, request or navigation of a frame in it.
 * @param {(inner: Document) => void} furnish runs again if the frame is moved, since a browser then loads it anew
 */
export function emptyFrame(title, furnish) {
  const frame = element("iframe", { title, src: `${config.base}frame/` });
  frame.onload = () => {
    if (frame.contentDocument?.getElementById("frame")) furnish(frame.contentDocument);
    else frame.replaceWith(note(gettext("This part of the page couldn’t be loaded.")));
  };
  return frame;
}
