from tests.support.stored import answering
from tests.support.viewer import Viewer
from tests.threads.log.test_lean import call, result, step
from threads.actions import steps
from threads.log import backlog
from threads.runtime.runner import Runner


async def test_each_socket_gets_the_kind_of_frames_that_it_asked_for(live, owner, thread, monkeypatch):
    monkeypatch.setattr(Runner, "wake", lambda *args: None)
    monkeypatch.setattr(backlog, "REPLAY_CHARACTERS", 100_000)
    whole, lean = await live.tab(owner, thread), await live.tab(owner)
    lean.viewers[thread] = Viewer(lean=True)
    await lean.open(thread, lean=True)
    running = await live.do(answering, thread, owner)

    def work():
        for id in "abcdefgh":
            step(running, steps.add_parts, [call(id, signature="sealed"), result(id, "x" * 5_000)])
        running.finish()

    await live.do(work)
    later = await live.look(thread, owner)
    for tab in (whole, lean):
        viewer = tab.viewers[thread]
        await tab.until(lambda viewer=viewer: viewer.seq == later.seq)
        viewer.assert_equals(later)
        assert len(viewer.of_type("snapshot")) == 1
        assert "sealed" not in str(viewer.frames)


async def test_lean_must_be_true_or_false(live, owner, thread):
    tab = await live.tab(owner)
    assert (await tab.ask("open", thread, lean="yes"))["code"] == "invalid"
