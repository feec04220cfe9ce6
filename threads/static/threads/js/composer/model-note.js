import { gettext } from "../base/i18n.js";
import { html, useState, useWatch } from "../base/preact.js";
import { useTab } from "../base/tab-context.js";
import { Dialog } from "../ui/dialog.js";

const EXAMPLES = [
  ["Anthropic", "AGENTSITE_MODEL=anthropic:NAME\nANTHROPIC_API_KEY=…"],
  ["OpenAI", "AGENTSITE_MODEL=openai:NAME\nOPENAI_API_KEY=…"],
  ["Gemini", "AGENTSITE_MODEL=gemini:NAME\nGEMINI_API_KEY=…"],
  ["Ollama, llama.cpp, vLLM", "AGENTSITE_MODEL=openai:NAME\nOPENAI_BASE_URL=http://localhost:11434/v1"],
];

/** Says so when the agent runs on the small local model, and how to connect a better one. */
export function ModelNote({ agent }) {
  const { agentList } = useTab();
  const [open, setOpen] = useState(false);
  if (!useWatch(agentList).named(agent)?.small) return null;
  return html`
    <p class="model-note">
      ${gettext("This is a small local model, and it often gets things wrong.")}${" "}
      <button onClick=${() => setOpen(true)}>${gettext("Connect a better one")}</button>
    </p>
    ${open &&
    html`<${Dialog} title=${gettext("Connect a better model")} onClose=${() => setOpen(false)}>
      <p class="muted">${gettext("Put one of these in the server’s .env file, with the model’s name, and restart it. Your chats stay.")}</p>
      <dl class="examples">
        ${EXAMPLES.map(([provider, lines]) => html`<dt>${provider}</dt><dd><pre dir="ltr">${lines}</pre></dd>`)}
      </dl>
    <//>`}
  `;
}
