import { gettext } from "../base/i18n.js";
import { html, useState } from "../base/preact.js";
import { COPIED_FOR_MS, copy } from "./clipboard.js";
import { IconButton } from "./icon.js";

export function CopyButton({ text, label = gettext("Copy") }) {
  const [copied, setCopied] = useState(false);

  async function copyText() {
    await copy(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_FOR_MS);
  }

  return html`<${IconButton} icon=${copied ? "check" : "copy"} label=${copied ? gettext("Copied") : label} onClick=${copyText} />`;
}
