import copy
import itertools

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agentsite.editor.transcript import Progress, Transcript
from tests.acp.editor import said

MOVED = "> The thread moved to another version. The last message above is no longer part of it."


def message(id, position, *parts, role="assistant", status="complete", turn="t1", **fields):
    parts = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
    text = "".join(part.get("text", "") for part in parts)
    blank = {"author": None, "client_id": None, "error": None, "attachments": []}
    return blank | dict(
        id=id, position=position, parts=parts, text=text, role=role, status=status, turn=turn, **fields
    )


def call(id, arguments="{}"):
    return {"type": "tool_call", "id": id, "name": "search", "arguments": arguments}


def result(id):
    return {"type": "tool_result", "id": id, "name": "search", "content": "Found", "is_error": False}


PROMPT = message("p", 0, "Why?", role="user", client_id="c")


class Feed:
    def __init__(self, *messages):
        self.transcript, self.told, self._seq = Transcript(), [], itertools.count()
        self.snapshot(*messages)

    def send(self, type, **fields):
        self.told += self.transcript.fold(copy.deepcopy({"type": type, "seq": next(self._seq), **fields}))

    def snapshot(self, *messages):
        self.send("snapshot", messages=messages, members=[], title="", plan=[], context=None, question=None)

    def save(self, *messages):
        for each in messages:
            self.send("message.saved", message=each)


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["delta", "saved", "snapshot", "missed"]))))
def test_text_comes_once_however_it_is_delivered(steps):
    feed, text, behind = Feed(PROMPT, message("a", 1, ">", status="streaming")), ">", False
    for piece, way in steps:
        text += piece
        answer = message("a", 1, text, status="streaming")
        if way == "missed":
            pass
        elif way == "snapshot" or behind:
            feed.snapshot(PROMPT, answer)
        elif way == "saved":
            feed.save(answer)
        else:
            feed.send("message.delta", id="a", part=0, kind="text", text=piece)
        behind = way == "missed"
    feed.snapshot(PROMPT, message("a", 1, text))
    assert said(feed.told) == said(feed.transcript.replay()) == ["Why?", text]


def test_an_event_that_comes_again_is_dropped():
    transcript = Feed(PROMPT, message("a", 1, status="streaming")).transcript
    delta = {"type": "message.delta", "seq": 1, "id": "a", "part": 0, "kind": "text", "text": "Once"}
    assert said(transcript.fold(delta) + transcript.fold(delta)) == ["Once"]


@pytest.mark.parametrize(("typed", "echo"), [("Why?", []), ("Edited since", ["Why?"])])
def test_an_own_prompt_is_echoed_only_if_it_was_changed_but_always_replayed(typed, echo):
    feed = Feed()
    feed.transcript.own["c"] = typed
    feed.save(PROMPT | {"position": None, "status": "queued"}, PROMPT, PROMPT)
    assert (said(feed.told), said(feed.transcript.replay())) == (echo, ["Why?"])


def test_an_own_prompt_that_a_replay_left_out_is_told_when_it_starts():
    feed = Feed()
    feed.transcript.own["c"] = "Why?"
    feed.save(PROMPT | {"position": None, "status": "queued"})
    assert feed.transcript.replay() == []
    feed.save(PROMPT)
    assert said(feed.told) == ["Why?"]


def test_a_reply_has_ended_even_if_the_snapshot_begins_after_it():
    feed = Feed(PROMPT, message("a", 1, status="streaming"))
    feed.save(message("a", 1))
    feed.snapshot(message("q", 2, "Next", role="user", turn="t2"))
    assert feed.transcript.progress("p").reason == "end_turn"


def test_a_version_that_returns_is_told_again_under_new_ids():
    first, second = message("a", 1, "One", call("x"), result("x")), message("b", 1, "Two")
    feed = Feed(PROMPT, first)
    feed.snapshot(PROMPT, second)
    feed.snapshot(PROMPT, first)
    assert said(feed.told) == ["Why?", "One", MOVED, "Two", MOVED, "One"]
    assert len({update["toolCallId"] for update in feed.told if "toolCallId" in update}) == 2


def test_text_that_the_site_no_longer_has_is_declared_void():
    feed = Feed(PROMPT, message("a", 1, "Lost in a restore", status="streaming"))
    feed.snapshot(PROMPT, message("a", 1, "Lost"))
    assert said(feed.told) == ["Why?", "Lost in a restore", MOVED, "Lost"]


def test_calls_that_share_an_id_get_their_own_results():
    told = Feed(PROMPT, message("a", 1, call("x"), result("x"), call("x"), result("x"))).told
    assert [update["toolCallId"] for update in told[1:]] == ["a:0", "a:0", "a:2", "a:2"]


@pytest.mark.parametrize("arguments", ["{broken", '{"n": NaN}', '"\\ud800"', "[" * 5000])
def test_arguments_that_an_editor_could_not_parse_stay_text(arguments):
    assert Feed(PROMPT, message("a", 1, call("x", arguments))).told[-1]["rawInput"] == arguments


def test_a_reply_goes_on_through_steering_and_a_continuation():
    feed = Feed(PROMPT, message("a", 1, status="streaming"))
    feed.save(message("a", 1))
    assert feed.transcript.progress("p") == Progress("t1")
    feed.save(message("s", 2, "Also", role="user"), message("b", 3, status="interrupted"))
    feed.send("turn.finished", turn="t1", reason="interrupted")
    assert feed.transcript.progress("p") == Progress("t1")
    feed.save(message("c", 4, turn="t2"))
    feed.send("turn.finished", turn="t2", reason="max_steps")
    feed.save(message("q", 5, "Next", role="user", turn="t3"))
    assert feed.transcript.progress("p") == Progress("t2", "max_steps")


@pytest.mark.parametrize(
    ("messages", "reason"),
    [
        ([PROMPT, message("a", 1)], "end_turn"),
        ([PROMPT, message("a", 1, status="streaming")], None),
        ([PROMPT, message("a", 1, status="interrupted", error={"detail": "Thrice."})], "interrupted"),
        ([PROMPT, message("b", 1, status="streaming", turn="regenerated")], "cancelled"),
        ([PROMPT | {"position": None, "status": "queued"}], None),
        ([], "cancelled"),
    ],
)
def test_a_snapshot_alone_tells_how_a_reply_stands(messages, reason):
    assert Feed(*messages).transcript.progress("p").reason == reason
