"""Which models are on offer to whom, and picking one."""

import pytest
from django.contrib.auth.models import Group

from tests.support.stored import Running
from tests.support.viewer import watching
from threads.checks import check_project
from threads.models import Agent, Provider, Thread, Turn
from threads.transfer.actions import Conversation, thread_for


@pytest.fixture(autouse=True)
def on_offer(team, settings):
    settings.AGENTSITE_MODEL, settings.AGENTSITE_MODELS = "openai:plain", ["openai:other"]
    lab = Provider.objects.create(name="lab", base_url="http://lab.invalid/v1")
    lab.offers.create(name="unlisted")
    few = Group.objects.create(name="few")
    few.user_set.add(team.owner.user)
    lab.offers.create(name="dear", offered=True).groups.add(few)


def names(person):
    return [entry["name"] for page in person.pages("models/?limit=2") for entry in page]


def picks():
    return list(Turn.objects.order_by("created_at").values_list("agent", "picked_model"))


def test_the_list_has_the_default_first_and_only_what_staff_offer_to_this_person(team):
    assert names(team.owner) == ["openai:plain", "openai:other", "lab:dear"]
    assert names(team.editor) == ["openai:plain", "openai:other"]
    assert team.anonymous.send("GET", "models/").status_code == 401


def test_the_default_model_is_not_offered_to_those_who_may_not_use_the_default_agent(team):
    Agent.objects.get(name="default").groups.add(Group.objects.get(name="few"))
    assert names(team.editor) == ["openai:other"]


def test_a_mistyped_offer_is_reported_at_the_start(settings):
    settings.AGENTSITE_MODELS = ["lab:dear"]
    assert any(problem.msg.startswith("AGENTSITE_MODELS: 'lab:dear'") for problem in check_project())


def test_editors_pick_a_threads_model_and_every_tab_hears_of_it(team):
    def pick(person, model):
        return person.send("PATCH", team.path, {"model": model}).status_code

    with watching(str(team.thread.id), team.viewer.user) as viewer:
        assert [pick(team.viewer, "openai:other"), pick(team.outsider, "openai:other")] == [403, 404]
        assert [pick(team.editor, "lab:dear"), pick(team.editor, "openai:other")] == [400, 200]
        assert [pick(team.owner, "lab:dear"), pick(team.editor, None)] == [200, 200]
    told = [frame["model"] for frame in viewer.of_type("thread.updated")]
    assert told == ["openai:other", "lab:dear", None]


def test_a_prompt_and_a_regeneration_take_a_model_or_an_agent_for_one_turn(team):
    Agent.objects.create(name="kept", title="Kept", model="openai:private")
    team.owner.send("PATCH", team.path, {"model": "openai:other"})
    for fields in ({"model": "lab:dear"}, {"agent": "kept"}, {}):
        assert team.owner.send("POST", f"{team.path}messages/", {"text": "Hi", **fields}).status_code == 202
        (running := Running(team.thread.id)).finish()
    team.owner.send("POST", f"{team.path}regenerate/", {"message": running.message_id, "model": "lab:dear"})
    dear = ("default", "lab:dear")
    assert picks() == [dear, ("kept", None), ("default", "openai:other"), dear]


@pytest.mark.parametrize(
    "fields",
    [
        {"model": "lab:dear"},
        {"model": "lab:unlisted"},
        {"model": "openai:other\0"},
        {"agent": "kept", "model": "openai:other"},
        {"agent": "coder", "model": "openai:other"},
        {"agent": "coder", "compare_with": "openai:other"},
        {"compare_with": "lab:dear"},
        {"compare_with": "openai:plain"},
    ],
)
def test_a_prompt_whose_model_may_not_answer_is_refused_whole(team, fields):
    Agent.objects.create(name="kept", title="Kept", model="openai:private")
    Agent.objects.create(name="coder", title="Coder", command="coder")
    assert team.editor.send("POST", f"{team.path}messages/", {"text": "Hi", **fields}).status_code == 400
    assert picks() == []


def test_a_member_to_whom_the_threads_model_is_closed_must_pick_another(team):
    team.owner.send("PATCH", team.path, {"model": "lab:dear"})
    refused = team.editor.send("POST", f"{team.path}messages/", {"text": "Hi"})
    assert (refused.status_code, "lab:dear" in refused.json()["detail"]) == (400, True)
    sent = team.editor.send("POST", f"{team.path}messages/", {"text": "Hi", "model": "openai:plain"})
    assert sent.status_code == 202


def test_an_agent_that_keeps_its_model_ends_the_threads_pick(team):
    Agent.objects.create(name="kept", title="Kept", model="openai:private")
    made = team.owner.send("POST", "threads/", {"model": "lab:dear"}).json()
    changed = team.owner.send("PATCH", f"threads/{made['id']}/", {"agent": "kept"}).json()
    assert (made["model"], changed["model"]) == ("lab:dear", None)
    assert team.owner.send("POST", "threads/", {"agent": "kept", "model": "lab:dear"}).status_code == 400


def test_a_copy_keeps_the_model_for_those_to_whom_it_is_on_offer(team):
    Thread.objects.update(model="lab:dear")
    people = (team.owner, team.viewer)
    forks = [person.send("POST", f"{team.path}fork/", {}).json()["model"] for person in people]
    exported = Conversation("agentsite", "key", "Plans", [], model="lab:dear")
    assert forks == [thread_for(person.user, exported)[0].model for person in people] == ["lab:dear", None]
