import base64
import io
import json

import pytest
from PIL import Image

from tests.acp.editor import PLACE, Editor, said
from tests.support.client import next_frame, wait_for
from tests.support.model_server import DEFAULT_ANSWER, DEFAULT_SUMMARY


def refs(staff, thread):
    sessions = staff.get("sessions/?limit=200")["results"]
    return [session["refs"] for session in sessions if session["thread"] == thread]


def test_a_prompt_streams_thoughts_tools_a_plan_text_and_a_title(editor, coder, model_server):
    server = {"name": "local", "command": "/no/such/mcp-server", "args": [], "env": []}
    thread = editor.call("session/new", cwd="/project", mcpServers=[server])["sessionId"]
    entries = [{"content": "Look", "status": "in_progress"}]
    model_server.expect("editor plans").think("Hm.").call("update_plan", {"entries": entries}).finish()
    reply = model_server.expect("editor plans").send("Half")
    prompt = editor.prompt(thread, "The editor plans")
    editor.wait_said(thread, "Half")
    reply.send(" and whole").finish("length")

    assert editor.stop_reason(prompt) == "max_tokens"
    editor.wait_said(thread, "Half and whole")
    assert editor.updates(thread, "agent_thought_chunk")[0]["content"]["text"] == "Hm."
    [call], [result] = editor.updates(thread, "tool_call"), editor.updates(thread, "tool_call_update")
    assert (call["title"], call["rawInput"]) == ("update_plan", {"entries": entries})
    assert (result["toolCallId"], result["status"]) == (call["toolCallId"], "completed")
    assert editor.updates(thread, "plan")[0]["entries"] == [entries[0] | {"priority": "medium"}]
    assert editor.wait(lambda: editor.updates(thread, "session_info_update"))[0]["title"] == DEFAULT_SUMMARY
    stored = coder.get(f"threads/{thread}/")
    assert (stored["agent"], stored["unread"]) == ("wary", False)
    assert "mcp-server" not in json.dumps([coder.get(f"threads/{thread}/export.json"), reply.request])


def test_files_are_quoted_or_attached_also_from_a_line_of_megabytes(editor, coder):
    thread, picture = editor.new(), io.BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "PNG")
    prompt = editor.prompt(
        thread,
        "Compare ",
        {"type": "resource", "resource": {"uri": "file:///a.md", "text": "```\ncode\n```"}},
        {"type": "resource_link", "name": "b.py", "uri": "file:///b.py"},
        {"type": "resource", "resource": {"uri": "file:///big%20%C3%A9.log", "text": "line\n" * 1_000_000}},
        {"type": "image", "mimeType": "image/png", "data": base64.b64encode(picture.getvalue()).decode()},
    )
    editor.response(prompt)
    message = coder.messages(thread)[0]
    assert message["text"].startswith("Compare [a.md](file:///a.md)[b.py](file:///b.py)")
    assert message["text"].endswith("file:///a.md\n````\n```\ncode\n```\n````")
    files = [(file["name"], file["kind"]) for file in message["attachments"]]
    assert files == [("big é.log", "text"), ("image.png", "image")]


def test_bad_requests_get_a_reason_and_leave_the_session_working(editor):
    thread = editor.new()
    assert "200,000" in editor.response(editor.prompt(thread, "x" * 200_001))["error"]["message"]
    image = {"type": "image", "mimeType": "image/png", "data": "?"}
    assert "base64" in editor.response(editor.prompt(thread, "See", image))["error"]["message"]
    assert editor.error("session/prompt", sessionId=thread)["code"] == -32602
    assert editor.error("session/list", cursor="nonsense")["code"] == -32602
    for unknown in ("../projects", "00000000-0000-0000-0000-000000000000"):
        assert editor.error("session/load", sessionId=unknown, **PLACE)["code"] == -32002
    editor.call("session/delete", sessionId="../projects")  # To the SDK, what isn't found is deleted.
    responses = [each for each in editor.wire("sent") if "method" not in each]
    assert responses[-1]["error"]["message"] == "That is no thread’s id."
    assert editor.stop_reason(editor.prompt(thread, "Still here?")) == "end_turn"


def test_a_failed_turn_is_an_error_with_its_detail(editor, coder, model_server):
    thread = editor.new()
    model_server.expect("editor fails").fail(400, "No such luck.")
    error = editor.response(editor.prompt(thread, "The editor fails"))["error"]
    assert error["message"] == coder.messages(thread)[-1]["error"]["detail"]


def test_a_load_replays_every_page_before_it_answers_and_then_goes_on_live(editor, coder, model_server):
    thread, history = coder.new_thread(title="Long"), []
    for number in range(26):
        coder.post(f"threads/{thread}/messages/?wait=20", text=f"Old {number}")
        history += [f"Old {number}", DEFAULT_ANSWER]
    reply = model_server.expect("editor joins").send("So far")
    coder.prompt(thread, "The editor joins")
    wait_for(lambda: coder.messages(thread)[-1]["text"] == "So far", "the first token")
    start = len(editor.reports["sent"])

    editor.load(thread)
    wire = editor.wire("sent")[start:]
    before = wire[: next(index for index, message in enumerate(wire) if "result" in message)]
    updates = [each["params"] for each in before if each.get("method") == "session/update"]
    replayed = [each["update"] for each in updates if each["sessionId"] == thread]
    assert said(replayed) == [*history, "The editor joins", "So far"]
    reply.send(", so good").finish()
    editor.wait_said(thread, *history, "The editor joins", "So far, so good")


def test_a_resume_replays_nothing_and_shows_colleagues_and_other_versions(editor, colleague, shared):
    colleague.post(f"threads/{shared}/messages/?wait=20", text="Before")
    editor.call("session/resume", sessionId=shared, cwd="/project")
    after = colleague.post(f"threads/{shared}/messages/?wait=20", text="After")["message"]
    editor.wait_said(shared, "colleague: After", DEFAULT_ANSWER)
    colleague.prompt(shared, "Instead", replaces=after["id"])
    moved = "> The thread moved to another version. The last 2 messages above are no longer part of it."
    editor.wait_said(shared, "colleague: After", DEFAULT_ANSWER, moved, "colleague: Instead", DEFAULT_ANSWER)


def test_the_list_is_paged_and_is_in_whichever_folder_is_asked_about(editor, coder):
    first = coder.new_thread(title="Listed")
    coder.post(f"threads/{first}/messages/?wait=20", text="Hello")
    forks = {coder.post(f"threads/{first}/fork/")["id"] for _ in range(50)}
    page = editor.call("session/list", cwd="/elsewhere")
    sessions = page["sessions"] + editor.call("session/list", cursor=page["nextCursor"])["sessions"]
    assert {session["cwd"] for session in page["sessions"]} == {"/elsewhere"}
    titles = {session["sessionId"]: session["title"] for session in sessions}
    assert (len(titles), titles[first]) == (len(sessions), "Listed")
    assert forks <= titles.keys()

    editor.call("session/delete", sessionId=first)
    assert coder.request("GET", f"threads/{first}/").status == 404


def test_an_editor_and_a_browser_share_a_session_and_outlive_each_other(editor, coder, model_server):
    thread = coder.new_thread(title="Both")
    with coder.socket() as browser:
        browser.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(browser, "snapshot")
        for load in [editor.start("session/load", sessionId=thread, **PLACE) for _ in range(2)]:
            assert "result" in editor.response(load)
        wait_for(lambda: refs(coder, thread) == [2], "one session with two leases")

        reply = model_server.expect("editor closes")
        prompt = editor.prompt(thread, "The editor closes")
        reply.wait_asked()
        editor.call("session/close", sessionId=thread)
        assert editor.stop_reason(prompt) == "cancelled"
        reply.send("Goes on").finish()
        assert next_frame(browser, "turn.finished")["reason"] == "end_turn"
        wait_for(lambda: refs(coder, thread) == [1], "the editor's lease to go")
        editor.load(thread)
    wait_for(lambda: refs(coder, thread) == [1], "the browser's lease to go")
    assert editor.stop_reason(editor.prompt(thread, "Alone")) == "end_turn"
    editor.wait_said(thread, "The editor closes", "Goes on", DEFAULT_ANSWER)
    editor.call("session/close", sessionId=thread)
    wait_for(lambda: refs(coder, thread) == [], "the session to unload")


def test_cancel_stops_or_removes_its_own_prompt_and_no_other(editor, colleague, shared, model_server):
    editor.load(shared)
    theirs, ours = model_server.expect("colleague runs"), model_server.expect("editor runs").send("Part")
    colleague.prompt(shared, "The colleague runs")
    queued = editor.prompt(shared, "Never mind")
    wait_for(lambda: len(colleague.messages(shared)) == 3, "the queued prompt")
    editor.cancel(shared)
    assert editor.stop_reason(queued) == "cancelled"

    running = editor.prompt(shared, "The editor runs")
    theirs.send("Theirs").finish()
    editor.wait_said(shared, "colleague: The colleague runs", "Theirs", "Part")
    editor.cancel(shared)
    assert editor.stop_reason(running) == "cancelled"
    ours.wait_closed()
    stored = [(message["text"], message["status"]) for message in colleague.wait_idle(shared)]
    assert stored[1:] == [("Theirs", "complete"), ("The editor runs", "complete"), ("Part", "cancelled")]


def test_a_cancel_holds_when_the_session_is_closed_and_loaded_right_after(editor, coder, model_server):
    thread = editor.new()
    model_server.expect("editor leaves").send("Begun")
    prompt = editor.prompt(thread, "The editor leaves")
    editor.wait_said(thread, "Begun")
    editor.cancel(thread)
    editor.start("session/close", sessionId=thread)
    editor.load(thread)
    assert editor.stop_reason(prompt) == "cancelled"
    assert coder.wait_idle(thread)[-1]["status"] == "cancelled"
    assert editor.stop_reason(editor.prompt(thread, "Back")) == "end_turn"


def test_a_viewer_watches_but_cannot_prompt(editor, colleague, shared):
    colleague.post(f"threads/{shared}/members/", username="coder", role="viewer")
    error = editor.response(editor.prompt(editor.load(shared), "May I?"))["error"]
    assert "not write" in error["message"]
    colleague.prompt(shared, "Watch")
    editor.wait_said(shared, "colleague: Watch", DEFAULT_ANSWER)


@pytest.mark.parametrize(("path", "reason"), [("", "was deleted"), ("members/coder/", "no longer read")])
def test_losing_the_thread_ends_a_prompt_and_says_why(editor, colleague, shared, model_server, path, reason):
    reply = model_server.expect(shared).send("Begun")
    prompt = editor.prompt(editor.load(shared), f"Lose {shared}")
    editor.wait_said(shared, "Begun")
    colleague.delete(f"threads/{shared}/{path}")
    editor.response(prompt)  # An error; or cancelled, where deleting has stopped the turn first.
    editor.wait(lambda: reason in editor.said(shared)[-1])
    assert reason in editor.response(editor.prompt(shared, "Again"))["error"]["message"]
    reply.finish()


def test_quitting_stops_only_what_was_cancelled_and_leaves_no_files(site, coder, model_server, tmp_path):
    reply = model_server.expect("editor quits").send("Begun")
    model_server.expect("editor regrets").send("Begun")
    (tmp_path / ".env").write_text("AGENTSITE_DRAIN_SECONDS=wrong\n")
    with Editor(tmp_path, site.url, coder.token) as editor:
        editor.prompt(kept := editor.new(), "The editor quits")
        editor.prompt(cancelled := editor.new(), "The editor regrets")
        editor.wait_said(kept, "Begun")
        editor.wait_said(cancelled, "Begun")
        editor.cancel(cancelled)
    reply.finish()
    assert [coder.wait_idle(thread)[-1]["status"] for thread in (kept, cancelled)] == [
        "complete",
        "cancelled",
    ]
    assert [path.name for path in tmp_path.iterdir()] == [".env"]
