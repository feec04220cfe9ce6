/** `[the chart](sandbox:/mnt/data/chart.png)` leads to the latest file of that name that a tool has given. Otherwise it stays text. */
import { config } from "../base/config.js";
import { element } from "./elements.js";

/** @import { Attachment } from "../types.js" */

function decoded(name) {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** @returns {Attachment[]} those of this answer and of the ones above it */
function filesUpTo(mark) {
  const answers = [...mark.getRootNode().querySelectorAll("article[data-files]")];
  const upToMark = answers.filter((answer) => answer.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING);
  return upToMark.flatMap((answer) => JSON.parse(answer.dataset.files));
}

/** A file in a subfolder comes back with `_` for `/`, so `out/a.csv` is `out_a.csv` before it is `a.csv`. */
function namesFor(path) {
  const steps = path.split(/[/:]/);
  return steps.map((_, start) => steps.slice(start).join("_"));
}

export function leadToFile(mark) {
  const files = filesUpTo(mark);
  const latest = (written) => files.findLast(({ name }) => name === written || name === decoded(written));
  const file = namesFor(mark.title).map(latest).find(Boolean);
  if (!file) return mark.replaceWith(mark.textContent);
  const label = /\[(.*?)\][([]/s.exec(mark.textContent)?.[1].replace(/\*\*|`/g, "");
  const link = element("a", { href: `${config.base}api/v1/attachments/${file.id}/`, textContent: label || file.name, title: file.name });
  mark.replaceWith(Object.assign(link, file.kind === "image" ? { target: "_blank", rel: "noopener" } : { download: file.name }));
}
