from uuid import uuid4

import pytest

from sessions_core.model import Usage
from sessions_core.ports import Outcome
from threads.actions import completions, steps, turns
from threads.actions.branches import regenerate
from threads.log.change import changing
from threads.log.replies import read_reply
from threads.models import Thread
from threads.refusals import ModelFailed, RateLimited


def test_a_reply_goes_on_through_a_continued_turn_and_ignores_later_versions(team):
    first = team.ask("Count", "One", finish=False)
    with changing(team.thread.id) as change:
        turns.interrupt_turn(change)
    assert (read_reply(first.parent_id).text, read_reply(first.parent_id).reason) == ("One", "")
    with changing(team.thread.id) as change:
        turns.claim_turn(change, turns.ready_turn(change), uuid4(), "model")
        steps.add_parts(change, [{"type": "text", "text": " two"}])
        turns.finish_turn(change, Outcome("end_turn", usage=Usage(5, 2)))
    regenerate(team.thread.id, team.owner.user, str(first.id), None)
    reply = read_reply(first.parent_id)
    assert (reply.text, reply.reason, reply.usage) == ("One two", "end_turn", Usage(5, 2))


def test_a_reply_that_is_interrupted_too_often_has_failed(team):
    first = team.ask("Count", "One", finish=False)
    for _ in range(turns.MAX_CONTINUATIONS + 1):
        with changing(team.thread.id) as change:
            turns.interrupt_turn(change)
    with pytest.raises(ModelFailed, match="stopped three times"):
        read_reply(first.parent_id).raise_failure()


def test_a_completion_past_a_limit_is_openais_429_and_leaves_no_thread(team, monkeypatch):
    def refuse(*arguments, **options):
        raise RateLimited("Too many.", 7)

    monkeypatch.setattr(completions.runs, "new_turn", refuse)
    body = {"model": "default", "messages": [{"role": "user", "content": "Hi"}] * 2}
    response = team.owner.send("POST", "http://testserver/v1/chat/completions", body)
    error = {"message": "Too many.", "type": "rate_limit_error", "param": None, "code": "rate_limited"}
    assert (response.status_code, response["Retry-After"], response.json()) == (429, "7", {"error": error})
    assert Thread.objects.count() == 1


def test_a_bad_item_in_a_list_is_named_by_its_index(team):
    response = team.owner.send("POST", f"{team.path}messages/", {"text": "Hi", "mentions": ["a", 5]})
    assert (response.status_code, response.json()["fields"]) == (
        400,
        {"mentions": ["1: Not a valid string."]},
    )
