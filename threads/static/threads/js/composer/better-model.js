import { gettext } from "../base/i18n.js";
import { html } from "../base/preact.js";
import { Dialog } from "../ui/dialog.js";

const EXAMPLES = [
  ["Anthropic", "AGENTSITE_MODEL=anthropic:NAME\nANTHROPIC_API_KEY=…"],
  ["OpenAI", "AGENTSITE_MODEL=openai:NAME\nOPENAI_API_KEY=…"],
  ["Gemini", "AGENTSITE_MODEL=gemini:NAME\nGEMINI_API_KEY=…"],
  ["Ollama, llama.cpp, vLLM", "AGENTSITE_MODEL=openai:NAME\nOPENAI_BASE_URL=http://localhost:11434/v1"],
];

export const BetterModel = ({ onClose }) => html`
  <${Dialog} title=${gettext("Connect a better model")} onClose=${onClose}>
    <p class="muted">${gettext("Put one of these in the server’s .env file, with the model’s name, and restart it. Your chats stay.")}</p>
    <dl class="examples">
      ${EXAMPLES.map(([provider, lines]) => html`<dt>${provider}</dt><dd><pre dir="ltr">${lines}</pre></dd>`)}
    </dl>
  <//>
`;
