"""A request makes as many queries of a full site as of an almost empty one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentsite.accounts.models import User
from tests.support.stored import Running, new_thread
from tests.support.viewer import look
from threads.actions.marks import set_marks
from threads.actions.members import set_member
from threads.actions.prompts import prompt
from threads.actions.threads import create_thread
from threads.models import Role
from threads.projects.actions import create_project
from threads.projects.members import set_project_member


class Growing:
    """Each step adds a person, a project, a thread that they share, and a turn in the team's thread."""

    def __init__(self, team):
        self.team, self.owner = team, team.owner.user
        self.project = create_project(self.owner, "Zoo").project
        self.grow()

    def grow(self):
        person = User.objects.create(username=f"person{User.objects.count()}")
        create_project(self.owner, person.username)
        set_project_member(self.project.id, self.owner, person.username, Role.EDITOR)
        set_member(self.team.thread.id, self.owner, person.username, Role.EDITOR)
        shared = create_thread(person, "Sea", project=self.project.id).thread_id
        for thread in (self.team.thread.id, shared):
            prompt(thread, person, "A walrus swims")
            Running(str(thread)).finish()
        set_marks(shared, self.owner, pinned=True)


def queries_of(work, *arguments):
    with CaptureQueriesContext(connection) as queries:
        result = work(*arguments)
    return len(queries), result


def test_no_list_makes_more_queries_as_it_gets_longer(team):
    site = Growing(team)
    paths = [
        "threads/",
        "threads/?pinned=true",
        f"threads/?project={site.project.id}",
        "threads/?search=walrus",
        "threads/?search=wal",
        "threads/?search=sea",
        "threads/?search=sea+walrus",
        f"{team.path}messages/",
        f"{team.path}members/",
        "projects/",
        f"projects/{site.project.id}/members/",
    ]
    before = {path: queries_of(team.owner.send, "GET", path) for path in paths}
    for _ in range(3):
        site.grow()
    for path, (count, response) in before.items():
        later_count, later = queries_of(team.owner.send, "GET", path)
        assert len(later.json()["results"]) >= len(response.json()["results"]) + 3, path
        assert later_count == count, path


@pytest.mark.parametrize("action", ["open", "read", "prompt"])
def test_a_thread_costs_no_more_queries_with_more_messages_and_members(team, action):
    site, thread = Growing(team), str(team.thread.id)

    def send_prompt():
        assert team.owner.send("POST", f"{team.path}messages/", {"text": "More"}).status_code < 300
        Running(thread).finish()

    def read():
        assert team.owner.send("GET", team.path).status_code == 200

    work = {"open": lambda: look(thread, site.owner), "read": read, "prompt": send_prompt}[action]
    work()
    before, _ = queries_of(work)
    for _ in range(3):
        site.grow()
    assert queries_of(work)[0] == before


def test_a_search_whose_page_the_titles_fill_reads_no_message(team):
    for _ in range(3):
        prompt(thread := new_thread(team.owner.user, "Walrus"), team.owner.user, "walrus")
        Running(thread).finish()
    with CaptureQueriesContext(connection) as queries:
        assert len(team.owner.send("GET", "threads/?search=walrus&limit=2").json()["results"]) == 2
    assert len([query for query in queries if "threads_search " in query["sql"] or "@@" in query["sql"]]) == 1
