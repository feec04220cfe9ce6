"""Projects, mentions and answers over a real socket."""

import json
from uuid import uuid4

import pytest

from tests.support.client import next_frame, wait_for


@pytest.fixture(scope="module")
def ann(site):
    return site.create_user()


def send(socket, expected, **frame):
    socket.send(json.dumps(frame | {"ref": 1}))
    return next_frame(socket, expected)


def test_removal_from_a_project_reaches_an_open_tab(site, ann):
    bob, project = site.create_user(), ann.post("projects/", name="Trip")["id"]
    thread = ann.new_thread(project=project)
    with bob.socket() as socket:
        ann.post(f"projects/{project}/members/", username=bob.username, role="viewer")
        next_frame(socket, "projects.changed")
        assert send(socket, "snapshot", type="open", thread=thread)["role"] == "viewer"
        ann.delete(f"projects/{project}/members/{bob.username}/")
        assert next_frame(socket, "closed")["reason"] == "forbidden"


def test_a_prompt_frame_carries_mentions(ann):
    thread, other = ann.new_thread(title="Here"), ann.new_thread(title="There")
    prompt = {"type": "prompt", "thread": thread, "text": "See"}
    with ann.socket() as socket:
        assert send(socket, "error", **prompt, mentions=other)["code"] == "invalid"
        send(socket, "ack", **prompt, mentions=[other])
    assert [mention["title"] for mention in ann.wait_idle(thread)[0]["mentions"]] == ["There"]


def test_the_first_answer_counts_by_socket_or_by_rest(ann, model_server):
    thread, marker = ann.new_thread(title="Asks"), uuid4().hex
    reply = model_server.expect(marker)
    reply.call("ask_user", {"question": "Where?"})
    reply.finish("tool_calls")
    ann.prompt(thread, marker)
    question = wait_for(lambda: ann.get(f"threads/{thread}/")["question"], "the question")["id"]
    with ann.socket() as socket:
        send(socket, "ack", type="answer", thread=thread, question=question, text="Lisbon")
    late = ann.request("POST", f"threads/{thread}/answer/", {"question": question, "text": "Porto"})
    assert late.status == 409
    parts = ann.wait_idle(thread)[-1]["parts"]
    assert [part["content"] for part in parts if part["type"] == "tool_result"] == ["Lisbon"]


def test_a_continue_frame_has_the_model_go_on_from_a_token_limit(ann, model_server):
    thread, marker = ann.new_thread(title="Long"), uuid4().hex
    model_server.expect(marker).send(f"{marker} and").finish("length")
    rest = model_server.expect("Go on from").send(" the rest").finish()
    ann.prompt(thread, marker)
    assert ann.wait_idle(thread)[-1]["ending"] == "max_tokens"
    with ann.socket() as socket:
        turn = send(socket, "ack", type="continue", thread=thread)["turn"]
        last = ann.wait_idle(thread)[-1]
        assert send(socket, "error", type="continue", thread=thread)["code"] == "conflict"
    assert (last["turn"], last["text"], last["ending"]) == (turn, " the rest", None)
    assert rest.request["messages"][-2]["content"] == f"{marker} and"
