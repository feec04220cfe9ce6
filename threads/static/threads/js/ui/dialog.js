import { gettext } from "../base/i18n.js";
import { html, useId, useLayoutEffect, useRef } from "../base/preact.js";
import { IconButton } from "./icon.js";

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    // Closing, unlike mere removal, hands the focus back.
    return () => element.close();
  }, []);
  return html`
    <dialog ref=${dialog} aria-labelledby=${heading} onClose=${onClose}>
      <h2 id=${heading}>${title}</h2>
      ${children}
      <${IconButton} icon="close" class="quiet dismiss" label=${gettext("Close")} onClick=${onClose} />
    </dialog>
  `;
}
