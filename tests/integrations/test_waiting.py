from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from tests.integrations.test_compatible import chat
from tests.support.client import wait_for
from threads.api import responses


def ask(user, thread, text, seconds=600, **fields):
    return user.request("POST", f"threads/{thread}/messages/?wait={seconds}", {"text": text, **fields})


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


def test_when_the_time_is_up_the_same_client_id_waits_again(ann, model_server):
    thread, reply = ann.new_thread(), model_server.expect("Take your time").send("Do")
    late = ask(ann, thread, "Take your time", 1, client_id="a")
    assert (late.status, late.json().keys()) == (202, {"message", "turn", "seq"})
    reply.send("ne").finish()
    done = ask(ann, thread, "Take your time", client_id="a")
    assert (done.status, done.json()["text"], done.json()["reason"]) == (200, "Done", "end_turn")
    assert done.json()["answer"] == ann.messages(thread)[1]
    assert responses.Answered(data=done.json()).is_valid()


def test_an_answer_that_its_caller_got_is_not_in_the_inbox(ann):
    waited, polled, left = ann.new_thread(), ann.new_thread(), ann.new_thread()
    assert ask(ann, waited, "Waited for").status == 200
    ann.post(f"threads/{polled}/messages/", text="Polled for")
    wait_for(lambda: ann.messages(polled)[-1]["status"] == "complete", "the answer")
    ann.post(f"threads/{left}/messages/", text="Left alone")

    def news():
        return {item["thread"] for item in ann.get("inbox/")["results"]} & {waited, polled, left}

    wait_for(lambda: left in news(), "the item")
    assert news() == {left}


@pytest.mark.parametrize(("if_busy", "first_text"), [("queue", "A"), ("steer", "A\n\nB")])
def test_each_prompt_gets_its_own_answer_in_a_busy_thread(ann, model_server, pool, if_busy, first_text):
    thread, reply = ann.new_thread(), model_server.expect("The first").send("A")
    first = pool.submit(ask, ann, thread, "The first")
    reply.wait_asked()
    model_server.expect("The second").send("B").finish()
    second = pool.submit(ask, ann, thread, "The second", if_busy=if_busy)
    wait_for(lambda: len(ann.messages(thread)) == 3, "the queued prompt")
    (reply.call("update_plan", {"entries": []}) if if_busy == "steer" else reply).finish()
    assert (first.result().json()["text"], second.result().json()["text"]) == (first_text, "B")


def test_a_question_ends_the_wait_and_a_failure_is_an_error(ann, model_server):
    model_server.expect("Ask me").call("ask_user", {"question": "Well?"}).finish()
    assert ask(ann, ann.new_thread(), "Ask me").status == 202
    model_server.expect("Fail me").fail(400)
    failed = ask(ann, ann.new_thread(), "Fail me")
    assert (failed.status, failed.json()["code"]) == (502, "model_failed")


def test_a_member_who_is_removed_meanwhile_gets_no_answer(ann, bob, model_server, pool):
    thread, reply = ann.new_thread(), model_server.expect("A secret")
    ann.post(f"threads/{thread}/members/", username=bob.username, role="editor")
    waiting = pool.submit(ask, bob, thread, "A secret")
    reply.wait_asked()
    ann.delete(f"threads/{thread}/members/{bob.username}/")
    reply.send("Swordfish").finish()
    assert waiting.result().status in (403, 404)


@pytest.mark.parametrize("seconds", ["-1", "601", "nan", "soon"])
def test_a_bad_wait_stores_nothing(ann, seconds):
    thread = ann.new_thread()
    assert ask(ann, thread, "Hi", seconds).json()["fields"].keys() == {"wait"}
    assert ann.messages(thread) == []


def test_a_server_that_stops_tells_those_who_wait(own_site, model_server, pool):
    own_site.settings["AGENTSITE_DRAIN_SECONDS"] = 0
    user = own_site.start().create_user()
    thread = user.new_thread()
    model_server.expect("Outlive it").send("Half")
    model_server.expect("Stream on").send("Some")
    waiting = pool.submit(ask, user, thread, "Outlive it")
    response = chat(user, "Stream on", stream=True)
    wait_for(lambda: [message["text"] for message in user.messages(thread)][1:] == ["Half"], "the first half")
    assert own_site.stop() == 0
    assert waiting.result().status == 202
    with pytest.raises(openai.APIError, match="stopping"):
        list(response.parse())
