from uuid import uuid4

import pytest

from tests.support.stored import Running, new_thread
from threads.actions.prompts import prompt
from threads.runtime.heartbeat import Heartbeat


@pytest.fixture
def heartbeat(db, settings, tmp_path):
    settings.AGENTSITE_DATA_DIR = tmp_path
    heartbeat = Heartbeat()
    heartbeat.beat()
    yield heartbeat
    heartbeat.leave()


def test_a_freed_lock_gives_up_its_turns_without_waiting_for_silence(heartbeat, owner):
    other, thread = Heartbeat(), new_thread(owner)
    other.beat()
    prompt(thread, owner, "Hi")
    Running(thread, other.id)
    assert heartbeat.orphans() == []

    other._lock.release()
    other._lock_path(other.id).touch()
    assert [(str(id), process) for id, _, process in heartbeat.orphans()] == [(thread, other.id)]


def test_the_lock_of_a_process_that_died_before_its_first_beat_is_removed(heartbeat, tmp_path):
    starting = Heartbeat()
    (tmp_path / "processes" / f"{uuid4()}.lock").touch()
    heartbeat.orphans()
    assert {path.stem for path in (tmp_path / "processes").iterdir()} == {str(heartbeat.id), str(starting.id)}
    starting.leave()
