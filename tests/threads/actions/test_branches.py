import pytest

from sessions_core.ports import Failure, Outcome
from tests.support.stored import Running, answering
from tests.support.viewer import look, watching
from threads.actions.branches import retry
from threads.actions.prompts import prompt
from threads.models import Message
from threads.refusals import Conflict

FAILED = Outcome("error", Failure("down", "The model is down."))


def test_a_retry_goes_on_after_the_text_of_a_failed_answer(thread, owner):
    answering(thread, owner).finish(FAILED)
    with watching(thread, owner):
        retry(thread, owner)
    assert look(thread, owner).said == [("Hi", "complete"), ("So far", "failed"), ("", "streaming")]


def test_a_retry_moves_an_empty_failed_answer_off_the_branch(thread, owner):
    prompt(thread, owner, "Hi")
    Running(thread).finish(FAILED)
    retry(thread, owner)
    assert look(thread, owner).said == [("Hi", "complete"), ("", "streaming")]
    assert Message.objects.get(status="failed").position is None


def test_a_second_retry_is_refused(thread, owner):
    answering(thread, owner).finish(FAILED)
    retry(thread, owner)
    with pytest.raises(Conflict):
        retry(thread, owner)
