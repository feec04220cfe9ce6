/** The settings page's import: uploads the file, then follows the latest import until it ends. */
const POLL_MS = 1000;

const form = /** @type {HTMLFormElement} */ (document.getElementById("import"));
const button = form.querySelector("button");
const bar = form.querySelector("progress");
const status = form.querySelector("[role=status]");
const notes = form.querySelector("ul");
const say = form.dataset;

function show(text, { busy = false, share = null, lines = [] } = {}) {
  if (status.textContent !== text) status.textContent = text;
  button.disabled = busy;
  bar.hidden = !busy;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  notes.replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

function showImport(job) {
  if (job?.status !== "running") return show(job?.error ?? job?.summary ?? "", { lines: job?.notes });
  show(job.total ? say.importing : say.checking, { busy: true, share: job.total ? job.done / job.total : null });
  setTimeout(follow, POLL_MS);
}

async function follow() {
  try {
    const response = await fetch(`${form.action}?limit=1`);
    if (response.status === 401) return location.reload();
    showImport((await response.json()).results[0]);
  } catch {
    show(say.unreachable, { busy: true });
    setTimeout(follow, 3 * POLL_MS);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // `fetch` tells nothing of an upload's progress.
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  request.open("POST", form.action);
  request.setRequestHeader("X-CSRFToken", form.csrfmiddlewaretoken.value);
  request.upload.onprogress = ({ loaded, total }) => show(say.uploading, { busy: true, share: total ? loaded / total : null });
  request.onloadend = () => {
    if (request.status === 202) showImport(request.response);
    else show(Object.values(request.response?.fields ?? {}).flat().join(" ") || request.response?.detail || say.unreachable);
  };
  request.send(new FormData(form));
  show(say.uploading, { busy: true });
});

follow();
