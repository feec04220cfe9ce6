"""A prompt's schema: what is refused, and where the schema and the answer's output are kept."""

import json

import pytest

from sessions_core.ports import Failure, Outcome
from tests.support.stored import Running
from tests.threads.transfer.samples import branch, bring
from threads import public
from threads.actions import branches, steps, turns
from threads.actions.prompts import IfBusy, prompt
from threads.models import Agent, Message, Turn
from threads.refusals import Conflict

SCHEMA = {"type": "object", "properties": {"the reason": {"type": "string"}, "n": {"type": "number"}}}


def active(team):
    return team.thread.turns.active().get()


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ([], "dictionary"),
        ({"type": "text"}, "$.type"),
        ({"title": "x" * 70_000}, "64000 bytes"),
        (json.loads('{"items":' * 70 + "{}" + "}" * 70), "64 deep"),
    ],
)
def test_a_bad_schema_is_refused_and_nothing_is_stored(team, schema, said):
    response = team.owner.send("POST", f"{team.path}messages/", {"text": "Hi", "schema": schema})
    assert response.status_code == 400
    assert said in str(response.json()["fields"]["schema"])
    assert not Message.objects.exists()


def test_an_acp_agent_refuses_a_schema(team):
    Agent.objects.update(command=["coder"])
    with pytest.raises(public.Invalid, match="ACP agent"):
        public.prompt(team.thread.id, team.owner.user, "Hi", schema=SCHEMA)


@pytest.mark.database
def test_a_schema_keeps_its_order_through_take_over_retry_regenerate_and_edit(team):
    thread, user, kept = team.thread.id, team.owner.user, []
    public.prompt(thread, user, "Hi", schema=SCHEMA)
    with turns.claimed(Running(thread).claim) as change:
        turns.interrupt_turn(change)
    kept.append(active(team))
    Running(thread).finish(Outcome("error", Failure("down", "It is down.")))
    branches.retry(thread, user)
    kept.append(active(team))
    branches.regenerate(thread, user, team.thread.messages.branch().last().id)
    kept.append(active(team))
    prompt(thread, user, "Hello", replaces=team.thread.messages.branch().first().id)
    kept.append(active(team))
    assert len(set(kept)) == 4
    assert {json.dumps(turn.options) for turn in kept} == {json.dumps({"schema": SCHEMA})}


@pytest.mark.parametrize("first", [None, {"type": "array"}])
def test_a_repeat_never_gets_an_answer_that_was_held_to_another_schema(team, first):
    asked = (team.thread.id, team.owner.user, "Hi")
    turn = public.prompt(*asked, client_id="a", schema=first)
    assert public.prompt(*asked, client_id="a", schema=first) == turn
    with pytest.raises(Conflict, match="another schema"):
        public.prompt(*asked, client_id="a", schema=SCHEMA)


def test_nothing_steers_a_turn_that_has_a_schema(team):
    public.prompt(team.thread.id, team.owner.user, "Hi", schema=SCHEMA)
    running = Running(team.thread.id)
    prompt(team.thread.id, team.owner.user, "And", if_busy=IfBusy.STEER)
    with turns.claimed(running.claim) as change:
        assert steps.steer(change, Turn().usage) == []


def test_a_fork_and_an_import_keep_the_output(team):
    public.prompt(team.thread.id, team.owner.user, "Hi", schema=SCHEMA)
    (running := Running(team.thread.id)).say('{"n": 0.5}')
    running.finish(Outcome("end_turn", output={"n": 0.5}))
    fork = team.owner.send("POST", f"{team.path}fork/", {}).json()["id"]
    copy = team.owner.send("GET", f"threads/{fork}/messages/").json()["results"][-1]
    bring(team.outsider, b"".join(team.editor.send("GET", f"{team.path}export.json")))
    assert copy["output"] == branch(team.outsider, "Plans")[-1].output == {"n": 0.5}
