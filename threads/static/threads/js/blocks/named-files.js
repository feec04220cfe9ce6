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

export function leadToFile(mark) {
  const written = mark.title.split(/[/:]/).at(-1);
  const file = filesUpTo(mark).findLast(({ name }) => name === written || name === decoded(written));
  if (!file) return mark.replaceWith(mark.textContent);
  const label = /\[(.*?)\][([]/s.exec(mark.textContent)?.[1].replace(/\*\*|`/g, "");
  const link = element("a", { href: `${config.base}api/v1/attachments/${file.id}/`, textContent: label || file.name, title: file.name });
  mark.replaceWith(Object.assign(link, file.kind === "image" ? { target: "_blank", rel: "noopener" } : { download: file.name }));
}
