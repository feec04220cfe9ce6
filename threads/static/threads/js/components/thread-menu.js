import { apiUrl, request, threadPath } from "../api.js";
import { fill, gettext } from "../i18n.js";
import { html, useState } from "../preact.js";
import { router, threadList } from "../tab.js";
import { Dialog } from "./dialog.js";
import { Icon } from "./icon.js";
import { Menu } from "./menu.js";
import { Problem } from "./problem.js";
import { nameOf } from "./thread-link.js";
import { useAction } from "./use-action.js";

/** Rename, export and delete, as far as `thread.role` allows. */
export function ThreadMenu({ thread }) {
  const [dialog, setDialog] = useState(null);
  const close = () => setDialog(null);
  const exportLink = (file, label) => html`
    <a class="button" download="" href=${apiUrl(threadPath(thread.id, file))}><${Icon} name="export" />${label}</a>
  `;
  return html`
    <${Menu} label=${gettext("Chat options")}>
      ${thread.role !== "viewer" &&
      html`<button onClick=${() => setDialog("rename")}><${Icon} name="rename" />${gettext("Rename")}</button>`}
      ${exportLink("export.md", gettext("Export as Markdown"))}
      ${exportLink("export.json", gettext("Export as JSON"))}
      ${thread.role === "owner" &&
      html`<button class="danger" onClick=${() => setDialog("delete")}><${Icon} name="trash" />${gettext("Delete")}</button>`}
    <//>
    ${dialog === "rename" && html`<${RenameDialog} thread=${thread} onClose=${close} />`}
    ${dialog === "delete" && html`<${DeleteDialog} thread=${thread} onClose=${close} />`}
  `;
}

function RenameDialog({ thread, onClose }) {
  const [title, setTitle] = useState(nameOf(thread));
  const { run, working, problem } = useAction();

  async function save(event) {
    event.preventDefault();
    if (await run(() => request("PATCH", threadPath(thread.id), { title }))) onClose();
  }

  return html`
    <${Dialog} title=${gettext("Rename chat")} onClose=${onClose}>
      <form onSubmit=${save}>
        <input class="wide" aria-label=${gettext("Title")} dir="auto" required value=${title}
          onFocus=${(event) => event.target.select()} onInput=${(event) => setTitle(event.target.value)} />
        <${Problem} text=${problem} />
        <footer>
          <button type="button" onClick=${onClose}>${gettext("Cancel")}</button>
          <button class="primary" disabled=${working}>${gettext("Save")}</button>
        </footer>
      </form>
    <//>
  `;
}

function DeleteDialog({ thread, onClose }) {
  const { run, working, problem } = useAction();

  async function remove() {
    await request("DELETE", threadPath(thread.id));
    threadList.hint(thread.id, null);
    if (router.view?.id === thread.id) router.go(null);
  }

  return html`
    <${Dialog} title=${gettext("Delete chat?")} onClose=${onClose}>
      <p>${fill(gettext("“%(title)s” will be deleted for everyone in it. This can’t be undone."), { title: nameOf(thread) })}</p>
      <${Problem} text=${problem} />
      <footer>
        <button onClick=${onClose}>${gettext("Cancel")}</button>
        <button class="destructive" disabled=${working} onClick=${() => run(remove)}>${gettext("Delete")}</button>
      </footer>
    <//>
  `;
}
