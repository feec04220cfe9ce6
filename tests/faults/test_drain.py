import json
import signal

import pytest
from websockets.exceptions import ConnectionClosed

from sessions_core.agent.context import CONTINUE
from tests.support.client import next_frame, wait_for
from tests.threads.api.test_served import events


def said(messages):
    return [(message["text"], message["status"]) for message in messages]


def test_ctrl_c_lets_an_answer_end_and_leaves_new_turns_to_the_next_process(own_site, model_server):
    own_site.settings["AGENTSITE_DRAIN_SECONDS"] = 60
    ann = own_site.start().create_user()
    busy, idle = ann.new_thread(title="Busy"), ann.new_thread(title="Idle")
    running, late = model_server.expect("before Ctrl-C"), model_server.expect("after Ctrl-C")
    ann.prompt(busy, "before Ctrl-C")
    running.wait_asked()

    own_site.process.send_signal(signal.SIGINT)
    wait_for(lambda: own_site.health() == 503, "the drain to begin")
    ann.prompt(idle, "after Ctrl-C")
    running.send("Whole").finish()
    assert own_site.process.wait(30) == 0
    assert not late.asked.is_set()
    assert not list((own_site.data_dir / "processes").iterdir())

    late.send("Later").finish()
    own_site.start()
    assert said(ann.wait_idle(busy))[1:] == [("Whole", "complete")]
    assert said(ann.wait_idle(idle))[1:] == [("Later", "complete")]
    assert "Traceback" not in own_site.log


def test_an_answer_that_outlasts_the_drain_is_handed_over_before_viewers_are_sent_away(
    own_site, model_server
):
    own_site.settings["AGENTSITE_DRAIN_SECONDS"] = 0
    ann = own_site.start().create_user()
    thread, reply = ann.new_thread(title="Long"), model_server.expect("outlasts the drain")
    with ann.socket() as tab, events(ann, thread) as stream:
        tab.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(tab, "snapshot")
        ann.prompt(thread, "outlasts the drain")
        reply.send("Begun")
        next_frame(tab, "message.delta")

        assert own_site.stop() == 0
        assert next_frame(tab, "turn.finished")["reason"] == "interrupted"
        with pytest.raises(ConnectionClosed) as closed:
            next_frame(tab, "no such frame")
        assert closed.value.rcvd.code == 1012
        assert "Begun" in [frame.get("text") for frame in stream]
    reply.wait_closed()

    model_server.expect(CONTINUE).send("Ended").finish()
    own_site.start()
    assert said(ann.wait_idle(thread))[1:] == [("Begun", "interrupted"), ("Ended", "complete")]
    assert "Traceback" not in own_site.log
