import { apiUrl } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState, useWatch } from "../base/preact.js";
import { DeleteDialog } from "../dialogs/delete-dialog.js";
import { ProjectFiles } from "../live/project-files.js";
import { sizeOf } from "../transcript/attachments.js";
import { Icon, IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";
import { dropped, picked } from "./chosen-files.js";

const LISTED_FAILURES = 10;

function pick(options, onPicked) {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.onchange = () => onPicked(picked(input.files));
  input.click();
}

/** A project's files, folded to one line until they are asked for. Files that are dropped on it are added. */
export function Files({ project }) {
  /** @type {ProjectFiles} */
  const list = useWatch(ProjectFiles.of(project.id));
  const [open, setOpen] = useState(false);
  const [dragging, setDragging] = useState(false);
  useEffect(() => list.follow(), [list]);
  const edits = project.role !== "viewer";

  function add(chosen) {
    setOpen(true);
    list.add(chosen);
  }

  /** Anywhere else on the page, a dropped file is attached to the prompt. */
  function onDrag(event) {
    if (!edits || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop") dropped(event.dataTransfer).then(add);
  }

  return html`
    <section class="files" aria-label=${gettext("Files")} data-takes-files=${edits || null} data-dragging=${dragging || null}
      onDragOver=${onDrag} onDragLeave=${onDrag} onDrop=${onDrag}>
      <header>
        <h2>${gettext("Files")}</h2>
        ${edits && html`
          <button type="button" class="quiet" onClick=${() => pick({ multiple: true }, add)}><${Icon} name="plus" />${gettext("Add files")}</button>
          <${IconButton} icon="folder" label=${gettext("Add a folder")} onClick=${() => pick({ webkitdirectory: true }, add)} />
        `}
      </header>
      <${Problem} text=${list.problem} />
      <${Uploads} list=${list} />
      ${list.files && html`<${Stored} list=${list} edits=${edits} open=${open} onToggle=${setOpen} />`}
    </section>
  `;
}

function Uploads({ list }) {
  const failed = list.uploads.filter((upload) => upload.problem);
  const left = list.uploads.length - failed.length;
  return html`
    ${left > 0 && html`<p class="progress" role="status"><span class="spinner"></span>${fill(gettext("Sending: %(left)s to go"), { left })}</p>`}
    ${failed.length > 0 && html`
      <div class="problem" role="alert">
        ${failed.slice(0, LISTED_FAILURES).map((upload) => html`<p>${fill(gettext("“%(name)s” wasn’t added. %(problem)s"), upload)}</p>`)}
        ${failed.length > LISTED_FAILURES && html`<p>${fill(gettext("Not added in all: %(length)s."), failed)}</p>`}
        <button type="button" onClick=${() => list.retryFailed()}>${gettext("Try again")}</button>
        <button type="button" onClick=${() => list.dismissFailed()}>${gettext("Dismiss")}</button>
      </div>
    `}
  `;
}

function Stored({ list, edits, open, onToggle }) {
  const { files, counts, filter, hasMore } = list;
  const [doomed, setDoomed] = useState(null);
  if (counts.ready + counts.indexing + counts.failed === 0) {
    const invitation = gettext("Drop documents, a folder or a zip here. Every chat in the project can then search and cite them.");
    return html`<p class="muted">${edits ? invitation : gettext("None yet.")}</p>`;
  }
  const labels = { ready: gettext("%(ready)s ready"), indexing: gettext("%(indexing)s being indexed"), failed: gettext("%(failed)s failed") };
  const summary = Object.keys(labels).filter((status) => counts[status] > 0).map((status) => fill(labels[status], counts));
  return html`
    <details open=${open} onToggle=${({ target }) => onToggle(target.open)}>
      <summary class="chevron">${summary.join(" · ")}</summary>
      ${(hasMore || filter.name || filter.status) && html`
        <div class="narrow">
          <input type="search" value=${filter.name} placeholder=${gettext("Find by name")} aria-label=${gettext("Find by name")}
            onInput=${({ target }) => list.narrow({ name: target.value })} />
          <label>
            <input type="checkbox" checked=${Boolean(filter.status)} onChange=${({ target }) => list.narrow({ status: target.checked ? "failed" : "" })} />
            ${gettext("Only failed")}
          </label>
        </div>
      `}
      <ul>${files.map((file) => html`<${Row} key=${file.id} file=${file} list=${list} onDelete=${edits && setDoomed} />`)}</ul>
      ${files.length === 0 && html`<p class="muted">${gettext("No file matches.")}</p>`}
      ${hasMore && html`<button type="button" class="quiet" onClick=${() => list.showMore()}>${gettext("Show more")}</button>`}
    </details>
    ${doomed && html`
      <${DeleteDialog} title=${gettext("Delete this file?")} onClose=${() => setDoomed(null)} onDelete=${() => list.remove(doomed).then(() => setDoomed(null))}>
        ${fill(gettext("“%(name)s” will be gone for everyone. Answers keep the passages that they drew on."), doomed)}
      <//>
    `}
  `;
}

function Row({ file, list, onDelete }) {
  const { id, name, size, status, searchable, note } = file;
  const progress = status === "indexing" && (searchable ? gettext("Found by its words. Its meaning is being indexed…") : gettext("Reading…"));
  const replace = () => pick({}, ([chosen]) => chosen && list.add([{ ...chosen, name: name.replace(/[^/]*$/, () => chosen.name), replaces: id }]));
  return html`
    <li data-status=${status}>
      ${progress ? html`<span class="spinner"></span>` : html`<${Icon} name=${status === "failed" ? "failed" : "summary"} />`}
      <span class="about">
        <a class="clipped" href=${apiUrl(`files/${id}/content/`)} download title=${name}><bdi>${name}</bdi></a>
        <small>${[progress || sizeOf(size), note].filter(Boolean).join(" · ")}</small>
      </span>
      <span class="actions">
        ${searchable && html`
          <a class="button quiet" href=${apiUrl(`files/${id}/text/`)} target="_blank" rel="noopener" title=${gettext("See the text that the model gets")}
            aria-label=${fill(gettext("See the text of %(name)s"), file)}><${Icon} name="search" /></a>
        `}
        ${onDelete && html`
          <${IconButton} icon="again" label=${fill(gettext("Replace %(name)s"), file)} onClick=${replace} />
          <${IconButton} icon="trash" label=${fill(gettext("Delete %(name)s"), file)} onClick=${() => onDelete(file)} />
        `}
      </span>
    </li>
  `;
}
