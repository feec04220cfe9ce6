import { apiUrl, request } from "../base/api.js";
import { fill, gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";
import { IconButton } from "../ui/icon.js";
import { Problem } from "../ui/problem.js";

/** @import { Source } from "../types.js" */

const pageLabel = (page) => fill(gettext("Page %(page)s"), { page });
const placeOf = ({ page, url }) => (page ? pageLabel(page) : url && URL.canParse(url) && new URL(url).host);

/**
 * What an answer drew on. The passages are stored with it, so they outlive their files.
 * @param {{sources: Source[], opened: number | null, onOpen: (n: number | null) => void}} props
 */
export function Sources({ sources, opened, onOpen }) {
  const shown = sources.find(({ n }) => n === opened);
  const row = (source) => html`
    <li key=${source.n}>
      <button type="button" class="quiet" onClick=${() => onOpen(source.n)}>
        <span class="number">${source.n}</span>
        <bdi class="clipped">${source.title}</bdi>
        <span class="muted">${placeOf(source)}</span>
      </button>
    </li>
  `;
  return html`
    <details class="sources">
      <summary class="chevron">${fill(gettext("Sources (%(length)s)"), sources)}</summary>
      <ol>${sources.map(row)}</ol>
    </details>
    ${shown && html`<${SourceDialog} key=${shown.n} source=${shown} onClose=${() => onOpen(null)} />`}
  `;
}

/** @param {{source: Source, onClose: () => void}} props */
const SourceDialog = ({ source, onClose }) => html`
  <${Dialog} title=${html`<bdi>${source.title}</bdi>`} onClose=${onClose}>
    <div class="source-view">
      ${source.text && html`<blockquote dir="auto" tabindex="0" autofocus>${source.text}</blockquote>`}
      ${source.url
        ? html`<p><a href=${source.url} target="_blank" rel="noopener noreferrer">${source.url}</a></p>`
        : html`<${SourceFile} id=${source.file} cited=${source.page} />`}
    </div>
  <//>
`;

function SourceFile({ id, cited }) {
  const path = `files/${encodeURIComponent(id)}/`;
  const [{ file, problem }, setFound] = useState({ file: null, problem: null });
  const [page, setPage] = useState(cited);
  const [missing, setMissing] = useState(null);
  useEffect(() => {
    const gone = gettext("The file has been deleted or replaced, or isn’t shared with you.");
    request("GET", path).then(
      (found) => setFound({ file: found, problem: null }),
      (error) => setFound({ file: null, problem: error.status === 404 ? gone : error.message }),
    );
  }, [path]);
  if (!file) return html`<p class="muted" role="status">${cited && `${pageLabel(cited)}. `}${problem ?? gettext("Loading…")}</p>`;

  const isDrawn = page && file.media_type === "application/pdf";
  return html`
    <nav aria-label=${gettext("The file")}>
      ${isDrawn && html`<${IconButton} icon="previous" label=${gettext("Previous page")} disabled=${page === 1} onClick=${() => setPage(page - 1)} />`}
      <span role="status">${page && pageLabel(page)}</span>
      ${isDrawn && html`<${IconButton} icon="next" label=${gettext("Next page")} disabled=${missing === page} onClick=${() => setPage(page + 1)} />`}
      <a href=${apiUrl(`${path}text/`)} target="_blank" rel="noopener">${gettext("All its text")}</a>
      <a href=${apiUrl(`${path}content/`)} download>${gettext("Download")}</a>
    </nav>
    ${isDrawn && missing !== page &&
    html`<img key=${page} src=${apiUrl(`${path}pages/${page}/`)} alt=${pageLabel(page)} onError=${() => setMissing(page)} />`}
    <${Problem} text=${isDrawn && missing === page && gettext("There is no picture of that page.")} />
  `;
}
