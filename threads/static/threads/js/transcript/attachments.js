import { apiUrl } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { attachmentPath } from "../live/draft-files.js";
import { Icon, IconButton } from "../ui/icon.js";

/** @import { Attachment } from "../types.js" */

const urlOf = (shape) => apiUrl(attachmentPath(shape.id));

export function sizeOf(bytes) {
  const [unit, scale] = bytes >= 2 ** 20 ? ["megabyte", 2 ** 20] : ["kilobyte", 2 ** 10];
  return Math.max(bytes / scale, bytes && 0.1).toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
}

const Preview = ({ shape, alt }) => html`<img src="${urlOf(shape)}?preview" alt=${alt} loading="lazy" />`;

function TextLink({ shape }) {
  if (shape?.kind !== "text") return null;
  const label = gettext("See the text that the model gets");
  return html`<a class="text-link" href="${urlOf(shape)}?text" target="_blank" rel="noopener" title=${label} aria-label=${label}><${Icon} name="search" /></a>`;
}

/**
 * A sent prompt's files.
 * @param {{attachments: Attachment[]}} props
 */
export function Attachments({ attachments }) {
  const item = (shape) =>
    shape.kind === "image"
      ? html`<a class="picture" href=${urlOf(shape)} target="_blank" rel="noopener" title=${shape.name}>
          <${Preview} shape=${shape} alt=${shape.name} />
        </a>`
      : html`<a class="file" href=${urlOf(shape)} download=${shape.name}>
          <${Icon} name=${shape.note ? "failed" : "summary"} />
          <span class="about">
            <bdi class="clipped">${shape.name}</bdi>
            <small>${shape.note ?? sizeOf(shape.size)}</small>
          </span>
        </a>`;
  return html`<ul class="attachments" aria-label=${gettext("Attached files")}>
    ${attachments.map((shape) => html`<li key=${shape.id}>${item(shape)}<${TextLink} shape=${shape} /></li>`)}
  </ul>`;
}

/** A draft's files, each with how far it has come, or why the model can't use it. */
export function DraftAttachments({ files, onRemove }) {
  return html`
    <ul class="attachments" aria-label=${gettext("Files to send")}>
      ${files.map((file) => html`<${DraftAttachment} key=${file.key} file=${file} onRemove=${onRemove} />`)}
    </ul>
    <${Holdup} files=${files} onRemove=${onRemove} />
  `;
}

/** What keeps the prompt from being sent. It stands outside the list, which scrolls. */
function Holdup({ files, onRemove }) {
  const failed = files.find((file) => file.problem);
  const underWay = files.length > 1 && files.find((file) => !file.shape);
  if (!failed) return underWay && html`<p class="note muted clipped">${fill(gettext("Waiting for “%(name)s”…"), underWay)}</p>`;
  return html`
    <p class="note holdup">
      <span role="alert">${fill(gettext("“%(name)s” isn’t attached. %(problem)s"), failed)}</span>
      <button type="button" onClick=${() => files.filter((file) => file.problem).forEach(onRemove)}>${gettext("Leave out failed files")}</button>
    </p>
  `;
}

function DraftAttachment({ file, onRemove }) {
  const { name, size, progress, shape, problem } = file;
  const warning = problem ?? shape?.note;
  const underWay = !shape && !problem;
  return html`
    <li class="file" data-state=${problem ? "failed" : shape ? "stored" : "uploading"}>
      ${shape?.kind === "image" ? html`<${Preview} shape=${shape} alt="" />` : html`<${Icon} name=${warning ? "failed" : "summary"} />`}
      <span class="about">
        <bdi class="clipped">${name}</bdi>
        ${underWay && progress < 1 && html`<progress value=${progress} aria-label=${fill(gettext("Uploading %(name)s"), file)} />`}
        <small role="status">${underWay ? progress === 1 && gettext("Reading…") : (warning ?? sizeOf(size))}</small>
      </span>
      <${TextLink} shape=${shape} />
      <${IconButton} icon="close" label=${fill(gettext("Remove %(name)s"), file)} onClick=${() => onRemove(file)} />
    </li>
  `;
}
