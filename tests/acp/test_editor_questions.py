import pytest

from tests.support.client import wait_for
from tests.support.model_server import DEFAULT_ANSWER


def question_of(user, thread):
    return wait_for(lambda: user.get(f"threads/{thread}/")["question"], "the question")


@pytest.fixture
def approval(editor, shared, model_server):
    """A prompt from the editor, and the request for permission that it has led to."""
    model_server.expect(shared).call("search_threads", {"query": "x"}).finish()
    return editor.prompt(editor.load(shared), f"Search in {shared}"), editor.permission(shared)


def test_an_approval_from_the_editor_beats_a_later_one(editor, colleague, shared, approval):
    (prompt, asked), question = approval, question_of(colleague, shared)
    assert [option["kind"] for option in asked["options"]] == ["allow_once", "allow_always", "reject_once"]
    [call] = editor.wait(lambda: editor.updates(shared, "tool_call"))
    assert asked["toolCall"]["toolCallId"] == call["toolCallId"]
    editor.choose(asked, "once")
    assert editor.stop_reason(prompt) == "end_turn"
    late = colleague.request(
        "POST", f"threads/{shared}/answer/", {"question": question["id"], "text": "reject"}
    )
    assert late.status == 409
    assert colleague.messages(shared)[-1]["parts"][0]["approved_by"] == "coder"


def test_an_answer_from_elsewhere_withdraws_the_editors_request(editor, colleague, shared, approval):
    prompt, asked = approval
    colleague.post(f"threads/{shared}/answer/", question=question_of(colleague, shared)["id"], text="reject")
    editor.wait(lambda: asked["number"] in editor.reports["withdrawn"])
    editor.choose(asked, "once")
    assert editor.stop_reason(prompt) == "end_turn"
    editor.wait_said(shared, DEFAULT_ANSWER)
    assert editor.updates(shared, "tool_call_update")[-1]["status"] == "failed"
    assert colleague.messages(shared)[-1]["parts"][1]["answered_by"] == "colleague"


def test_a_dismissed_request_rejects_nothing_and_comes_again_with_a_load(editor, colleague, shared, approval):
    prompt, asked = approval
    editor.choose(asked, None)
    editor.choose(editor.permission(editor.load(shared), 1), "always")
    assert editor.stop_reason(prompt) == "end_turn"
    assert colleague.messages(shared)[-1]["parts"][0]["approved_by"] == "coder"


def test_a_question_ends_the_prompt_and_the_next_one_answers_it(editor, coder, model_server):
    thread = editor.new()
    model_server.expect("editor is asked").call("ask_user", {"question": "Hue?", "options": ["Red"]}).finish()
    assert editor.stop_reason(editor.prompt(thread, "The editor is asked")) == "end_turn"
    assert editor.stop_reason(editor.prompt(thread, "Green")) == "end_turn"
    editor.wait_said(thread, "> Hue?\n> - Red\n> \n> Your next message is the answer.", DEFAULT_ANSWER)
    [_, answer] = coder.messages(thread)
    assert answer["parts"][1]["content"] == "Green"


def test_a_resume_shows_the_open_question_and_what_follows_its_answer_can_be_stopped(
    editor, coder, model_server
):
    thread = coder.new_thread(title="Asked")
    model_server.expect(thread).call("ask_user", {"question": "Size?"}).finish()
    model_server.expect(thread).send("Begun")
    coder.prompt(thread, f"Ask in {thread}")
    question_of(coder, thread)
    for _ in range(2):
        editor.call("session/resume", sessionId=thread, cwd="/project")
    prompt = editor.prompt(thread, "Large")
    editor.wait_said(thread, "> Size?\n> \n> Your next message is the answer.", "Begun")
    editor.cancel(thread)
    assert editor.stop_reason(prompt) == "cancelled"
    assert coder.wait_idle(thread)[-1]["status"] == "cancelled"
