from datetime import timedelta

import pytest
from django.utils import timezone

from tests.threads.api.team import AWKWARD
from threads.actions.threads import create_thread
from threads.models import Member


def active_thread(person, moment):
    member = create_thread(person.user)
    Member.objects.filter(id=member.id).update(active_at=moment)
    return str(member.thread_id)


@pytest.mark.parametrize("title", AWKWARD)
def test_a_title_comes_back_as_it_was_sent(team, title):
    made = team.owner.send("POST", "threads/", {"title": title})
    assert (made.status_code, made.json()["title"], made.json()["role"]) == (201, title, "owner")
    assert team.editor.send("PATCH", team.path, {"title": title}).json()["title"] == title


@pytest.mark.parametrize("body", [b"", {}, {"title": None}, {"title": ""}, {"unknown": 1}])
def test_a_new_thread_needs_no_title(team, body):
    assert team.owner.send("POST", "threads/", body).json()["title"] == ""


@pytest.mark.parametrize("title", [7, None, "", " ", "x" * 201])
def test_a_bad_rename_keeps_the_title(team, title):
    assert list(team.owner.send("PATCH", team.path, {"title": title}).json()["fields"]) == ["title"]
    assert team.owner.send("GET", team.path).json()["title"] == "Plans"


def test_a_thread_is_listed_for_its_members_from_its_first_prompt_until_it_is_deleted(team):
    def listed(person):
        return [thread["title"] for thread in person.send("GET", "threads/").json()["results"]]

    assert listed(team.viewer) == []
    team.ask("Hello", "Hi")
    assert (listed(team.viewer), listed(team.outsider)) == (["Plans"], [])
    team.owner.send("DELETE", team.path)
    assert listed(team.viewer) == []


def test_pages_miss_and_repeat_nothing_through_ties_arrivals_and_deletions(team):
    now = timezone.now()
    threads = [active_thread(team.owner, now - timedelta(microseconds=n // 4)) for n in range(9)]
    seen = []
    for page in team.owner.pages("threads/?limit=3"):
        seen.append([thread["id"] for thread in page])
        active_thread(team.owner, timezone.now())
        team.owner.send("DELETE", f"threads/{page[-1]['id']}/")
    assert seen == [threads[:3], threads[3:6], threads[6:]]


def test_a_page_of_threads_takes_two_queries(team, django_assert_num_queries):
    for _ in range(5):
        active_thread(team.owner, timezone.now())
    with django_assert_num_queries(2):
        team.owner.send("GET", "threads/")


def test_next_is_at_the_public_address_whatever_host_the_proxy_names(team, settings):
    settings.AGENTSITE_URL = "https://chat.example/sub"
    settings.FORCE_SCRIPT_NAME = "/sub"
    following = team.owner.send("GET", f"{team.path}members/?limit=1").json()["next"]
    assert following.startswith(f"https://chat.example/sub/api/v1/{team.path}members/?")
