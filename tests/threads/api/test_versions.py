"""Looking at another version, and changing the branch without stopping an answer unawares."""

import pytest

from tests.support.stored import Running
from threads.actions.branches import regenerate, switch_branch
from threads.actions.prompts import prompt
from threads.actions.threads import update_thread
from threads.models import Message, Thread
from threads.models.thread import TITLE_LENGTH


def say(team, text, replaces=None):
    """A prompt, answered with its text in capitals."""
    message = prompt(team.thread.id, team.owner.user, text, replaces=replaces and replaces.id).message
    running = Running(team.thread.id)
    running.say(text.upper())
    running.finish()
    return message


def look(team, message, query=""):
    return team.viewer.send("GET", f"{team.path}branch/?message={message.id}{query}")


def texts(page):
    return [message["text"] for message in page["results"]]


def test_a_viewer_reads_another_version_while_an_answer_runs_on(team):
    say(team, "a")
    old = say(team, "b")
    say(team, "c")
    new = say(team, "d", replaces=old)
    team.ask("e", "So far", finish=False)
    before = team.owner.send("GET", team.path).json()

    other = look(team, new, "&version=1").json()
    assert texts(other) == ["a", "A", "b", "B", "c", "C"]
    assert (other["message"], other["position"]) == (str(old.id), 2)
    assert other["leaf"] == other["results"][-1]["id"]
    active = look(team, old, "&version=2").json()
    assert (texts(active), active["leaf"]) == (["a", "A", "d", "D", "e", "So far"], None)
    assert team.owner.send("GET", team.path).json() == before

    for limit in (1, 3, 5):
        pages = list(team.viewer.pages(f"{team.path}branch/?message={old.id}&limit={limit}"))
        assert [message for page in reversed(pages) for message in page] == other["results"]
    assert [message["position"] for message in other["results"]] == list(range(6))


def test_a_look_at_what_is_on_no_branch_is_refused(team):
    first = say(team, "a")
    team.ask("b", "So far", finish=False)
    queued = prompt(team.thread.id, team.owner.user, "later").message
    assert look(team, queued).status_code == 409
    assert look(team, first, "&version=2").status_code == 404
    assert look(team, Message()).status_code == 404


def test_a_look_opens_the_sub_branch_that_was_open_and_a_switch_the_newest(team):
    top, older = say(team, "a"), say(team, "b")
    say(team, "c", replaces=older)
    switch_branch(team.thread.id, team.owner.user, older.id)
    say(team, "z", replaces=top)
    assert texts(look(team, top).json()) == ["a", "A", "b", "B"]

    team.owner.send("POST", f"{team.path}branch/", {"message": str(top.id)})
    assert texts(team.owner.send("GET", f"{team.path}messages/").json()) == ["a", "A", "c", "C"]


@pytest.mark.parametrize("route", ["branch/", "regenerate/"])
def test_a_change_of_branch_can_be_told_to_stop_no_answer(team, route):
    first = team.ask("a", "A")
    regenerate(team.thread.id, team.owner.user, first.id)
    running = Running(team.thread.id)
    body = {"message": str(first.id), "if_busy": "reject"}
    refused = team.editor.send("POST", team.path + route, body)
    assert (refused.status_code, refused.json()["code"]) == (409, "busy")
    assert Message.objects.get(id=running.message_id).status == "streaming"

    running.finish()
    assert team.editor.send("POST", team.path + route, body).status_code < 300
    assert Message.objects.get(id=running.message_id).position is None
    thread = Thread.objects.get(id=team.thread.id)
    assert thread.seq == thread.events.order_by("seq").last().seq


def test_another_version_can_be_forked_without_switching_to_it(team):
    say(team, "a")
    old, _ = say(team, "b"), say(team, "c")
    say(team, "d", replaces=old)
    body = {"through": str(old.children.get().id)}
    assert team.viewer.send("POST", f"{team.path}fork/", body).status_code == 409
    fork = team.viewer.send("POST", f"{team.path}fork/", body | {"any_branch": True}).json()
    assert texts(team.viewer.send("GET", f"threads/{fork['id']}/messages/").json()) == ["a", "A", "b", "B"]


def test_each_fork_has_a_title_of_its_own(team):
    def fork(person, path=team.path):
        return person.send("POST", f"{path}fork/", {}).json()

    say(team, "a")
    first, second = fork(team.owner), fork(team.owner)
    third = fork(team.owner, f"threads/{second['id']}/")
    titles = [made["title"] for made in (first, second, third, fork(team.viewer))]
    assert titles == ["Plans (fork)", "Plans (fork 2)", "Plans (fork 3)", "Plans (fork)"]

    update_thread(team.thread.id, team.owner.user, title="x" * TITLE_LENGTH)
    long = fork(team.owner)["title"]
    assert (long[-8:], len(long) <= TITLE_LENGTH) == ("… (fork)", True)
    Thread.objects.filter(id=team.thread.id).update(title="")
    assert fork(team.owner)["title"] == "a (fork)"
