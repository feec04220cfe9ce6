/**
 * HTML or SVG from a model or a tool, behind three walls. The sandbox stops scripts, forms and the site's origin.
 * The policy of the frame around it stops requests and navigation. DOMPurify takes out what opens a connection
 * in spite of both: hints such as `preconnect`, and links, to which a browser connects as they are pressed.
 * No script may run, since no policy keeps one from WebRTC.
 */
import { gettext } from "../base/i18n.js";
import { createPurifier } from "../markdown/purify.js";
import { element, note } from "./elements.js";
import { emptyFrame } from "./frame.js";

const KEPT = { WHOLE_DOCUMENT: true, ADD_TAGS: ["use"], FORBID_ATTR: ["action", "formaction"] };
const LONE_SVG = "body:has(> svg:only-child) { margin: 0; } body > svg:only-child { display: block; margin: auto; max-width: 100%; height: 100vh; }";
const ACTIVE = /<script\b|\son[a-z]+=|\s(?:src|href)=["']?(?:https?:)?\/\//i;

/** Only a link within the document still leads somewhere. */
function disarmLink(node, attribute) {
  if (!/^(?:a|area)$/i.test(node.nodeName) || !attribute.attrName.endsWith("href")) return;
  if (attribute.attrValue.startsWith("#")) attribute.attrValue = `about:srcdoc${attribute.attrValue}`;
  else attribute.keepAttr = false;
}

/** It is parsed in the frame's window, since even parsing a style breaks the page's policy. */
function sandboxed(inner, markup, title) {
  const purifier = createPurifier(inner.defaultView);
  purifier.addHook("uponSanitizeAttribute", disarmLink);
  const clean = purifier.sanitize(markup, { ...KEPT, ALLOW_UNKNOWN_PROTOCOLS: true });
  return Object.assign(inner.createElement("iframe"), { title, sandbox: "", srcdoc: `<!doctype html><style>${LONE_SVG}</style>${clean}` });
}

export function previewOf(markup, title) {
  const view = element("div", { className: "view preview" });
  view.append(emptyFrame(title, (inner) => inner.body.append(sandboxed(inner, markup, title))));
  if (ACTIVE.test(markup)) view.append(note(gettext("A preview runs no scripts, follows no links and loads nothing from the web.")));
  return view;
}
