/** Mermaid's SVG is shown as an image, in which nothing runs or is fetched, and which needs no inline style of the page. */
import { embedding } from "../base/embedding.js";
import { fill, gettext } from "../base/i18n.js";
import { element } from "./elements.js";
import { emptyFrame } from "./frame.js";

/** A wide diagram shrinks to this part of its size, and then scrolls. */
const SMALLEST = 0.6;

let loading = null;

/** Mermaid puts itself on `window`, and would look for diagrams in the page. A host keeps its globals and its page. */
async function load() {
  const kept = ["mermaid", "mermaidPlugins"].map((name) => ({ name, had: name in window, value: window[name] }));
  const { default: mermaid } = await import("../../vendor/mermaid/mermaid.esm.min.mjs").catch(() => {
    throw new Error(gettext("This part of the page couldn’t be loaded."));
  });
  mermaid.initialize({ startOnLoad: false, securityLevel: "strict" });
  for (const { name, had, value } of kept) {
    if (had) Reflect.set(window, name, value);
    else Reflect.deleteProperty(window, name);
  }
  return mermaid;
}

async function render(source) {
  loading ??= load();
  const mermaid = await loading;
  const light = await mermaid.render("light", source, { config: { theme: "default" } });
  return [light, await mermaid.render("dark", source, { config: { theme: "dark" } })];
}

/** One image holds both themes, each on its own ground, so it follows a change of theme by itself. */
const inBothThemes = (light, dark) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${light.width} ${light.height}">
  <style>.when-dark { display: none } @media (prefers-color-scheme: dark) { .when-dark { display: inline } .when-light { display: none } }</style>
  <g class="when-light"><rect width="100%" height="100%" fill="#f7f7f5"/>${light.svg}</g>
  <g class="when-dark"><rect width="100%" height="100%" fill="#141516"/>${dark.svg}</g>
</svg>`;

/** Rejects with the reason if the source is no diagram. */
export async function diagramOf(source) {
  const [light, dark] = await render(source);
  const src = `data:image/svg+xml,${encodeURIComponent(inBothThemes(light, dark))}`;
  const alt = fill(gettext("Diagram (%(type)s)"), { type: light.diagramType });
  // A host's policy may forbid such an image. Our frame has a policy of its own.
  const picture = embedding.config
    ? emptyFrame(alt, (inner) => inner.body.append(Object.assign(inner.createElement("img"), { src, alt })))
    : element("img", { src, alt });
  Object.assign(picture.style, {
    width: `clamp(${light.width * SMALLEST}px, 100%, ${light.width}px)`,
    aspectRatio: `${light.width} / ${light.height}`,
  });
  const view = element("div", { className: "view diagram", tabIndex: 0, role: "group", ariaLabel: gettext("Diagram") });
  view.append(picture);
  return view;
}
