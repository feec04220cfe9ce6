from django.db.models import F

from threads.actions import prompts
from threads.actions.access import SITE
from threads.actions.threads import KEEP_TRASHED, delete_thread
from threads.models import Role, Thread
from threads.projects.actions import create_project, move_thread
from threads.projects.members import remove_project_member, set_project_member


def restore(team, person):
    return person.send("POST", f"{team.path}restore/").status_code


def test_a_thread_comes_back_with_its_subagents_its_queue_and_its_search_entries(team):
    team.ask("Aubergine", "So far", finish=False)
    prompts.prompt(team.thread.id, team.owner.user, "Next")
    kept, dropped = (Thread.objects.create(parent=team.thread) for _ in range(2))
    delete_thread(dropped.id, SITE)
    delete_thread(team.thread.id, team.owner.user)
    assert [restore(team, team.editor), restore(team, team.outsider)] == [403, 404]
    assert not Thread.objects.existing()

    assert restore(team, team.owner) == 200
    assert set(Thread.objects.existing()) == {team.thread, kept}
    messages = team.viewer.send("GET", f"{team.path}messages/").json()["results"]
    assert [(message["text"], message["status"]) for message in messages[1:]] == [
        ("So far", "cancelled"),
        ("Next", "complete"),
        ("", "streaming"),
    ]
    assert len(team.viewer.send("GET", "threads/?search=aubergine").json()["results"]) == 1


def test_whoever_left_the_project_meanwhile_neither_restores_nor_returns(team):
    owner = team.owner.user
    project = create_project(owner, "Trip").project_id
    set_project_member(project, owner, "outsider", Role.OWNER)
    move_thread(team.thread.id, owner, project)
    delete_thread(team.thread.id, owner)
    remove_project_member(project, owner, "outsider")
    assert [restore(team, team.outsider), restore(team, team.owner)] == [404, 200]
    assert team.outsider.send("GET", team.path).status_code == 404
    assert team.owner.send("GET", team.path).json()["project"] == str(project)


def test_a_late_restore_finds_nothing(team):
    delete_thread(team.thread.id, team.owner.user)
    Thread.objects.update(deleted_at=F("deleted_at") - KEEP_TRASHED)
    assert restore(team, team.owner) == 404
