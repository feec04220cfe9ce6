import { html } from "../base/preact.js";
import { onDemand } from "../ui/on-demand.js";

const RichPrompt = onDemand(() => import("./rich-prompt.js"), "RichPrompt");

const LONG = 8000;

export const PromptText = ({ text }) =>
  text.length > LONG || text.includes("`") ? html`<${RichPrompt} text=${text} />` : html`<p class="bubble" dir="auto">${text}</p>`;
