from copy import copy

import pytest

from threads.actions.threads import delete_thread
from threads.models import Member, Thread


def aside(team, person, finish=True):
    """The person's fork at the first prompt, and an answer that was given in it."""
    prompt = team.thread.messages.branch().first()
    made = person.send("POST", f"{team.path}fork/", {"through": str(prompt.id)}).json()
    fork = copy(team)
    fork.owner, fork.thread, fork.path = person, Thread.objects.get(id=made["id"]), f"threads/{made['id']}/"
    return fork, str(fork.ask("Really?", "Yes, really.", finish=finish).id)


def post(fork, message, **fields):
    return fork.owner.send("POST", f"{fork.path}post-back/", {"message": message, **fields})


@pytest.fixture(autouse=True)
def asked(team):
    return team.ask("One", "First")


def test_a_fork_knows_its_origin_and_leaves_no_trace_there(team, asked):
    before = team.owner.send("GET", team.path).json()
    fork, _ = aside(team, team.viewer)
    origin = team.viewer.send("GET", fork.path).json()["origin"]
    assert origin == {"thread": str(team.thread.id), "message": str(asked.parent_id)}
    assert team.viewer.send("GET", f"{fork.path}origin/").json()["thread"]["title"] == "Plans"
    assert team.owner.send("GET", team.path).json() == before
    assert team.owner.send("GET", fork.path).status_code == 404


def test_an_answer_is_posted_back_once_and_says_whether_it_was_edited(team):
    fork, answer = aside(team, team.editor)
    whole, again = (post(fork, answer, client_id="a").json() for _ in range(2))
    edited = post(fork, answer, text="Yes.").json()
    assert whole == again
    assert (whole["text"], whole["note"], whole["author"]) == (
        "Yes, really.",
        True,
        "editor",
    )
    assert (whole["aside"]["edited"], edited["aside"]["edited"]) == (False, True)
    seen = team.viewer.send("GET", f"{team.path}messages/")
    assert seen.json()["results"][2:] == [whole, edited]
    assert str(fork.thread.id) not in seen.text
    assert answer not in seen.text


def test_only_somebody_who_may_write_there_posts_back(team):
    assert post(*aside(team, team.viewer)).status_code == 403
    fork, answer = aside(team, team.editor)
    Member.objects.filter(thread=team.thread, user=team.editor.user).delete()
    assert post(fork, answer).status_code == 409
    assert team.editor.send("GET", f"{fork.path}origin/").json() == {"thread": None}
    fork, answer = aside(team, team.owner)
    delete_thread(team.thread.id, team.owner.user)
    assert post(fork, answer).status_code == 409
    assert team.thread.messages.count() == 2


def test_only_a_finished_answer_of_the_forks_own_is_posted_back(team, asked):
    fork, streaming = aside(team, team.editor, finish=False)
    copied = str(fork.thread.messages.branch().first().id)
    assert [post(fork, id).status_code for id in (streaming, copied, str(asked.id))] == [409, 409, 404]
    assert post(*aside(team, team.editor), text=" ").status_code == 400
