"""Notes, as an ACP agent and an editor get them."""

from agentsite.editor.transcript import Progress
from sessions_core.acp.briefing import Briefing
from sessions_core.acp.cut_off_calls import _in_doubt
from sessions_core.acp.spec import AgentSpec
from sessions_core.ports import Bookmark, Entry, TurnInput
from tests.acp.editor import said
from tests.acp.test_editor_transcript import PROMPT, Feed, message

NOTE = Entry("n", "user", [{"type": "text", "text": "Careful"}], "bob", is_note=True)
SIGNED = "bob (in a note to the other people, not to you): Careful"


def entry(id, role, text=""):
    return Entry(id, role, [{"type": "text", "text": text}] if text else [])


def told(*later):
    history = [entry("p", "user", "Do it"), entry("a", "assistant", "Half"), *later, entry("z", "assistant")]
    briefing = Briefing(AgentSpec("coder", ("coder",), ""), TurnInput(None, "", history))
    seen = Bookmark("", "session", "a", briefing.bookmark("session").instructions)
    return [block.text for block in briefing.going_on(seen, sees=True)]


def test_an_agent_gets_a_note_with_the_next_prompt():
    assert told(NOTE, entry("q", "user", "Next")) == [SIGNED, "Next"]


def test_a_retry_after_a_note_repeats_the_prompt_and_not_the_note():
    request, begun = told(NOTE)
    assert request == "Do it"
    assert begun.endswith(f"Half\n\n{SIGNED}")


def test_a_note_is_no_permission_to_repeat_a_call_that_was_cut_off():
    result = {"type": "tool_result", "id": "1", "name": "deploy", "is_error": True, "cut_off": True}
    assert _in_doubt([Entry("a", "assistant", [result]), NOTE, entry("z", "assistant")]) == "deploy"


def test_an_editor_shows_a_note_after_the_answer_and_its_prompt_ends_as_usual():
    note = message("n", None, "Careful", role="user", turn=None, status="queued", note=True, author="bob")
    feed = Feed(PROMPT, message("a", 1, "So", status="streaming"))
    feed.save(note, message("a", 1, "So"))
    feed.send("turn.finished", turn="t1", reason="end_turn")
    feed.save(note | {"position": 2, "status": "complete"})
    assert said(feed.told) == ["Why?", "So", "Note from bob: Careful"]
    assert feed.transcript.progress("p") == Progress("t1", "end_turn")
