"""A schema on a running site, over the socket."""

from uuid import uuid4

from tests.threads.live.test_commands import send

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


def test_a_second_misfit_fails_the_answer(site, model_server):
    ann = site.create_user()
    thread, marker = ann.new_thread(title="Counts"), uuid4().hex
    model_server.expect(marker).send('{"n": "five"}').finish()
    model_server.expect("'five' is not").send("Five.").finish()
    with ann.socket() as socket:
        assert send(socket, "error", type="prompt", thread=thread, text="Hi", schema=[])["code"] == "invalid"
        send(socket, "ack", type="prompt", thread=thread, text=marker, schema=SCHEMA)
    answer = ann.wait_idle(thread)[-1]
    assert (answer["status"], answer["error"]["code"], answer["output"]) == ("failed", "schema_misfit", None)
