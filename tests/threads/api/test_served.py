"""The routes that need a runtime, on a real server."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from uuid import uuid4

import pytest

from tests.support.client import PATIENCE, wait_for
from tests.support.model_server import SUMMARY_MODEL
from threads.api import responses


@pytest.fixture(scope="module")
def ann(site):
    return site.create_user(staff=True)


@pytest.fixture(scope="module")
def bob(site):
    return site.create_user()


@contextmanager
def events(user, thread, query="", headers=None):
    with closing(http.client.HTTPConnection("127.0.0.1", user.port, timeout=PATIENCE)) as connection:
        headers = user.headers | {"Accept": "text/event-stream"} | (headers or {})
        connection.request("GET", f"/api/v1/threads/{thread}/events/{query}", headers=headers)
        with connection.getresponse() as response:
            assert (response.status, response.headers["Content-Type"]) == (200, "text/event-stream")
            yield (json.loads(line[5:]) for line in response if line.startswith(b"data:"))


def answered(user):
    thread, marker = user.new_thread(title="Answered"), uuid4().hex
    user.prompt(thread, marker)
    return thread, marker, user.wait_idle(thread)[-1]["id"]


def refs(staff, thread):
    return [live["refs"] for live in staff.get("sessions/?limit=200")["results"] if live["thread"] == thread]


@pytest.mark.parametrize(
    ("query", "header", "first"),
    [
        ("?after=1", None, 2),
        ("?after=1", "2", 3),
        *[(f"?after={unusable}", None, None) for unusable in ("", "x", "-1", "99999", "9" * 5000)],
        ("", "\xb2", None),
    ],
    ids=lambda value: str(value)[:14],
)
def test_events_resume_from_a_usable_cursor_and_else_start_with_a_snapshot(ann, query, header, first):
    thread, _, _ = answered(ann)
    with events(ann, thread, query, header and {"Last-Event-ID": header}) as frames:
        frame = next(frames)
    assert (None if frame["type"] == "snapshot" else frame["seq"]) == first


def test_events_are_lean_on_request(ann):
    thread, marker, _ = answered(ann)
    with events(ann, thread, "?after=0&lean=true") as frames:
        prompt = next(frame["message"] for frame in frames if frame["type"] == "message.added")
    assert "text" not in prompt
    assert prompt["parts"] == [{"type": "text", "text": marker}]


def test_a_viewer_follows_an_answer_until_they_are_removed(ann, bob):
    thread = ann.new_thread(title="Shared")
    ann.post(f"threads/{thread}/members/", username=bob.username, role="viewer")
    with events(bob, thread) as frames:
        next(frames)
        ann.prompt(thread, "Hello")
        assert next(frame for frame in frames if frame["type"] == "turn.finished")["reason"] == "end_turn"
        ann.delete(f"threads/{thread}/members/{bob.username}/")
        assert list(frames)[-1]["reason"] == "forbidden"


def test_sessions_count_the_open_streams_and_are_paged(ann):
    thread, other = ann.new_thread(), ann.new_thread()
    with events(ann, thread) as first, events(ann, thread) as second, events(ann, other) as third:
        for frames in (first, second, third):
            next(frames)
        assert (refs(ann, thread), refs(ann, other)) == ([2], [1])
        path, seen = "sessions/?limit=1", []
        while path:
            page = ann.get(path)
            assert responses.SessionPage(data=page).is_valid(raise_exception=True)
            seen += [live["thread"] for live in page["results"]]
            path = page["next"] and page["next"].split("/api/v1/")[1]
        assert (seen.count(thread), seen.count(other)) == (1, 1)
    wait_for(lambda: refs(ann, thread) == [], "the session to be unloaded")


def test_a_summary_is_made_once_and_kept_until_the_thread_changes(ann, model_server):
    thread, marker, last = answered(ann)
    path = f"threads/{thread}/summary/"
    assert ann.request("GET", path).status == 404
    model_server.expect(marker, SUMMARY_MODEL).send("The gist.").finish()
    made = ann.post(path)
    assert (made["text"], made["through"]) == ("The gist.", last)
    assert ann.post(path) == ann.get(path) == made
    ann.prompt(thread, "More")
    last = ann.wait_idle(thread)[-1]["id"]
    assert ann.post(path)["through"] == last


def test_a_summary_of_nothing_is_a_409_and_a_refusing_model_a_502(ann, model_server):
    assert ann.request("POST", f"threads/{ann.new_thread()}/summary/").status == 409
    thread, marker, _ = answered(ann)
    model_server.expect(marker, SUMMARY_MODEL).fail(401)
    refusal = ann.request("POST", f"threads/{thread}/summary/")
    assert (refusal.status, refusal.json()["code"]) == (502, "model_failed")


def test_an_editor_who_is_removed_while_waiting_does_not_get_the_summary(ann, bob, model_server):
    thread, marker, _ = answered(ann)
    ann.post(f"threads/{thread}/members/", username=bob.username, role="editor")
    reply = model_server.expect(marker, SUMMARY_MODEL)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(bob.request, "POST", f"threads/{thread}/summary/")
        reply.wait_asked()
        ann.delete(f"threads/{thread}/members/{bob.username}/")
        reply.send("The gist.").finish()
    assert waiting.result().status == 404


def test_a_chunked_body_is_read(site, ann):
    headers = ann.headers | {"Content-Type": "application/json"}
    made = site.fetch("/api/v1/threads/", "POST", iter([b'{"title":', b'"Chunked"}']), headers)
    assert made.json()["title"] == "Chunked"
