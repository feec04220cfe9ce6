import { embedding } from "../base/embedding.js";

const sheets = new Map();

/** An embedded chat has all its sheets from the start. */
export function addSheet(name) {
  if (embedding.config || sheets.has(name)) return sheets.get(name);
  const added = new Promise((onload, onerror) => {
    const href = new URL(`../../css/${name}.css`, import.meta.url);
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
  });
  added.catch(() => sheets.delete(name));
  return sheets.set(name, added).get(name);
}
