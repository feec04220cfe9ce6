import json

import pytest

from sessions_core.agent.context import CONTINUE
from tests.support.client import next_frame, wait_for


def shown(tab, thread, reply, text):
    tab.send(json.dumps({"type": "open", "thread": thread}))
    next_frame(tab, "snapshot")
    reply.send(text)
    assert next_frame(tab, "message.delta")["text"] == text


@pytest.mark.timeout(300)
def test_a_killed_answer_keeps_its_text_and_goes_on_twice_at_most_and_then_the_queue(own_site, model_server):
    ann = own_site.start().create_user()
    thread, reply = ann.new_thread(title="Killed"), model_server.expect("to be killed")
    for text in ("to be killed", "queued first", "queued second"):
        ann.prompt(thread, text)

    for text in ("One", "Two", "Three"):
        with ann.socket() as tab:
            shown(tab, thread, reply.wait_asked(), text)
            own_site.kill()
        # Nothing asks for a third continuation, and a script left waiting would catch another test's.
        reply = model_server.expect(CONTINUE) if text != "Three" else None
        own_site.start()

    messages = ann.wait_idle(thread)
    assert [(message["text"], message["status"]) for message in messages] == [
        ("to be killed", "complete"),
        ("One", "interrupted"),
        ("Two", "interrupted"),
        ("Three", "interrupted"),
        ("queued first", "complete"),
        ("A short answer.", "complete"),
        ("queued second", "complete"),
        ("A short answer.", "complete"),
    ]
    assert messages[3]["error"]["code"] == "interrupted"
    wait_for(lambda: len(list((own_site.data_dir / "processes").iterdir())) == 1, "dead locks to go")
    assert "Traceback" not in own_site.log
