import { request } from "../api.js";
import { gettext } from "../i18n.js";
import { DEFAULT_AGENT } from "../live/agent-list.js";
import { html, useLayoutEffect, useState, useWatch } from "../preact.js";
import { agentList, draftFiles, draftMentions, outbox, router } from "../tab.js";
import { AgentPicker } from "./agent-picker.js";
import { Composer, useDraft } from "./composer.js";
import { ModelNote } from "./model-note.js";
import { Problem } from "./problem.js";
import { useAction } from "./use-action.js";

/** A chat that has no thread yet. The first prompt makes one. */
export function NewChat({ drawerButton }) {
  useLayoutEffect(() => void (document.title = "agentsite"), []);
  return html`
    <header class="bar">${drawerButton}</header>
    <div class="welcome column">
      <h1>${gettext("What are we working on?")}</h1>
      <${FirstPrompt} />
    </div>
  `;
}

/** The composer that makes a thread, in a project if one is given. */
export function FirstPrompt({ project = null }) {
  const [draft, setDraft] = useDraft(project);
  const { run, working, problem } = useAction();
  const [picked, setPicked] = useState(DEFAULT_AGENT);
  const agent = (useWatch(agentList).named(picked) ?? agentList.entries[0])?.name;

  async function start(text) {
    const { id } = await request("POST", "threads/", { project, agent });
    if (router.view === null && router.project === project) router.go(id);
    outbox.send({ thread: id, text, mentions: draftMentions.take(project), attachments: draftFiles.take(project) });
    setDraft("");
  }

  return html`
    <${Composer} draft=${project} text=${draft} locked=${working} onInput=${setDraft} onSend=${(text) => run(() => start(text))}>
      <${AgentPicker} name=${agent} onPick=${setPicked} />
    <//>
    <${Problem} text=${problem} />
    <${ModelNote} agent=${agent} />
  `;
}
