"""A schema on a running site, over REST and the socket."""

from uuid import uuid4

from tests.threads.live.test_commands import send

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


def test_a_misfit_is_asked_again_once_and_both_attempts_stay(ann, model_server):
    thread, marker = ann.new_thread(title="Counts"), uuid4().hex
    model_server.expect(marker).send('{"n": "four"}').finish()
    model_server.expect("'four' is not").send('{"n": 4}').finish()
    reply = ann.request("POST", f"threads/{thread}/messages/?wait=60", {"text": marker, "schema": SCHEMA})
    assert reply.json["output"] == reply.json["answer"]["output"] == {"n": 4}
    first, notice, second = reply.json["answer"]["parts"]
    assert (first["text"], second["text"]) == ('{"n": "four"}', '{"n": 4}')
    assert "$.n" in notice["misfit"]


def test_a_second_misfit_fails_the_answer(ann, model_server):
    thread, marker = ann.new_thread(title="Counts"), uuid4().hex
    model_server.expect(marker).send('{"n": "five"}').finish()
    model_server.expect("'five' is not").send("Five.").finish()
    with ann.socket() as socket:
        assert send(socket, "error", type="prompt", thread=thread, text="Hi", schema=[])["code"] == "invalid"
        send(socket, "ack", type="prompt", thread=thread, text=marker, schema=SCHEMA)
    answer = ann.wait_idle(thread)[-1]
    assert (answer["status"], answer["error"]["code"], answer["output"]) == ("failed", "schema_misfit", None)
