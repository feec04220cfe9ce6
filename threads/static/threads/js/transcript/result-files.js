import { apiUrl, request } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useRef, useState } from "../base/preact.js";
import { previewOf } from "../blocks/preview.js";
import { attachmentPath } from "../live/draft-files.js";
import { Icon } from "../ui/icon.js";
import { sizeOf } from "./attachments.js";

/** @import { Attachment } from "../types.js" */

const MAX_PREVIEWED_BYTES = 5 * 2 ** 20;
const SHOWN_BY_BROWSERS = /^image\/(?:png|jpeg|gif|webp|avif)$/;

const urlOf = (file) => apiUrl(attachmentPath(file.id));

/** @param {Attachment} file */
function viewOf({ kind, name, media_type }) {
  if (kind === "image") return Picture;
  if (kind !== "text") return null;
  if (media_type !== "text/plain") return /spreadsheet|ms-excel/.test(media_type) ? FirstRows : null;
  if (/\.[ct]sv$/i.test(name)) return FirstRows;
  return /\.(?:html?|svg)$/i.test(name) ? Markup : null;
}

/**
 * The files that tools gave: each can be downloaded, and shows what it holds where the page can.
 * @param {{files: Attachment[]}} props
 */
export function ResultFiles({ files }) {
  function item(file) {
    const View = viewOf(file);
    return html`<li key=${file.id} class="card">
      <a class="download" href=${urlOf(file)} download=${file.name} title=${fill(gettext("Download %(name)s"), file)}>
        <bdi class="clipped">${file.name}</bdi> <small>${sizeOf(file.size)}</small><${Icon} name="export" />
      </a>
      ${View && html`<${View} file=${file} />`}
    </li>`;
  }
  return html`<ul class="result-files" aria-label=${gettext("Files of this answer")}>${files.map(item)}</ul>`;
}

const Note = ({ text }) => html`<p class="block-note">${text}</p>`;

/** What `load` gives for a file, or why it failed. It is tried again on request. */
function useLoaded(file, load) {
  const [outcome, setOutcome] = useState(null);
  const attempt = () => load(file).then((value) => setOutcome({ value }), ({ message }) => setOutcome({ message }));
  useEffect(() => void attempt(), []);
  const failure = outcome?.message && html`<p class="block-note">
    ${outcome.message} <button type="button" class="quiet" onClick=${attempt}>${gettext("Try again")}</button>
  </p>`;
  return [outcome?.value, failure];
}

function Picture({ file }) {
  const original = SHOWN_BY_BROWSERS.test(file.media_type) && file.size <= MAX_PREVIEWED_BYTES;
  const src = original ? urlOf(file) : `${urlOf(file)}?preview`;
  return html`<a class="picture" href=${src} target="_blank" rel="noopener"><img src=${src} alt=${file.name} loading="lazy" /></a>`;
}

function FirstRows({ file }) {
  const [table, failure] = useLoaded(file, ({ id }) => request("GET", `${attachmentPath(id)}?rows`));
  if (!table?.rows.length) return failure;
  const [head, ...rows] = table.rows;
  const columns = Array.from({ length: Math.max(...table.rows.map((row) => row.length)) }, (_, index) => index);
  const cells = (row, tag) => columns.map((index) => html`<${row[index] ? tag : "td"} dir="auto" title=${row[index]}>${row[index]}<//>`);
  const remarks = [
    table.sheet && fill(gettext("Sheet “%(sheet)s”."), table),
    table.more_rows && gettext("The file has more rows."),
    table.more_columns && gettext("The file has more columns."),
  ].filter(Boolean);
  return html`
    <div class="rows" tabindex="0" role="group" aria-label=${fill(gettext("First rows of %(name)s"), file)}>
      <table>
        <thead><tr>${cells(head, "th")}</tr></thead>
        <tbody>${rows.map((row) => html`<tr>${cells(row, "td")}</tr>`)}</tbody>
      </table>
    </div>
    ${remarks.length > 0 && html`<${Note} text=${remarks.join(" ")} />`}
  `;
}

async function markupOf(file) {
  if (file.size > MAX_PREVIEWED_BYTES) return null;
  const response = await fetch(urlOf(file)).catch(() => null);
  if (!response?.ok) throw new Error(gettext("The preview couldn’t be loaded."));
  return response.text();
}

function Markup({ file }) {
  const holder = useRef(null);
  const [markup, failure] = useLoaded(file, markupOf);
  useEffect(() => void (markup && holder.current.replaceChildren(previewOf(markup, file.name))), [markup]);
  if (markup === null) return html`<${Note} text=${gettext("This file is too large for a preview.")} />`;
  return failure || html`<div ref=${holder}></div>`;
}
