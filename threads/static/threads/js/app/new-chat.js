import { gettext } from "../base/i18n.js";
import { html, useLayoutEffect, useState, useWatch } from "../base/preact.js";
import { projectUrl, threadUrl } from "../base/urls.js";
import { AgentPicker } from "../composer/agent-picker.js";
import { Composer, useDraft } from "../composer/composer.js";
import { ModelNote } from "../composer/model-note.js";
import { DEFAULT_AGENT } from "../live/agent-list.js";
import { startThread } from "../live/first-prompts.js";
import { Problem } from "../ui/problem.js";
import { toast } from "../ui/toast.js";
import { useAction } from "../ui/use-action.js";
import { agentList, draftFiles, draftMentions, router, socket } from "./tab.js";
import { useTitle } from "./use-title.js";

/** A chat that has no thread yet. The first prompt makes one. */
export function NewChat({ drawerButton }) {
  useTitle(null);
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
  const { run, working, problem, forget } = useAction();
  const [picked, setPicked] = useState({ agent: DEFAULT_AGENT, model: null });
  const [waiting, setWaiting] = useState(false);
  const agent = (useWatch(agentList).named(picked.agent) ?? agentList.entries[0])?.name;
  const { model } = picked;

  const inView = () => router.view === null && router.project === project;

  /** The draft stays until the server has it: no list shows a thread without a prompt, so none leads back there. */
  async function start(text) {
    const attachments = draftFiles.stored(project);
    setWaiting(false);
    try {
      const thread = await startThread({ project, agent, model, choice: agentList.next.get(project), text, mentions: draftMentions.of(project), attachments });
      agentList.takeNext(project);
      draftMentions.take(project);
      draftFiles.take(project, attachments);
      setDraft("");
      if (inView()) router.go(thread);
    } catch (error) {
      const open = () => router.visit(project ? projectUrl(project) : threadUrl(null));
      if (!inView()) toast(`${gettext("Not sent.")} ${error.message}`, { action: { label: gettext("Open"), run: open } });
      if (error.status || (socket.status === "open" && navigator.onLine)) throw error;
      setWaiting(true);
      throw new Error(gettext("The server can’t be reached. This will be sent when the connection is back, unless you change it or leave."));
    }
  }

  useLayoutEffect(() => {
    if (!waiting) return;
    const send = () => {
      stop();
      run(() => start(draft));
    };
    const unlisten = socket.on("connected", send);
    // A socket can outlast a short time offline.
    addEventListener("online", send);
    function stop() {
      unlisten();
      removeEventListener("online", send);
    }
    return stop;
  }, [waiting, agent, model]);

  function type(text) {
    setDraft(text);
    setWaiting(false);
    forget();
  }

  return html`
    <${Composer} draft=${project} text=${draft} locked=${working} onInput=${type} onSend=${(text) => run(() => start(text))}>
      <${AgentPicker} draft=${project} name=${agent} model=${model} onPick=${(fields) => setPicked({ ...picked, ...fields })} />
    <//>
    <${Problem} text=${problem} />
    <${ModelNote} agent=${agent} model=${model} />
  `;
}
