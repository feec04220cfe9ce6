import { COPIED_FOR_MS, copy } from "../clipboard.js";
import { gettext } from "../i18n.js";
import { html, useState } from "../preact.js";
import { IconButton } from "./icon.js";

export function CopyButton({ text }) {
  const [copied, setCopied] = useState(false);

  async function copyText() {
    await copy(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_FOR_MS);
  }

  const label = copied ? gettext("Copied") : gettext("Copy");
  return html`<${IconButton} icon=${copied ? "check" : "copy"} label=${label} onClick=${copyText} />`;
}
