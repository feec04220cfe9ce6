/** What finished tables, diagrams, markup and links to files get beyond their Markdown. */
import { addSheet } from "../ui/sheets.js";
import { drawDiagram, offerPreview } from "./figures.js";
import { leadToFile } from "./named-files.js";
import { offerTable } from "./table-tools.js";

/** @param {HTMLElement[]} elements */
export async function enrich(elements) {
  await addSheet("blocks");
  for (const element of elements) {
    if (element.matches("table")) offerTable(element);
    else if (element.matches(".named-file")) leadToFile(element);
    else if (element.matches(".language-mermaid")) drawDiagram(element);
    else offerPreview(element);
  }
}
