import pytest
from django.contrib.auth.models import Group

from agentsite.accounts.models import User
from threads.users import find_user


def names(person, path):
    return [name for page in person.pages(path) for row in page for name in row.values()]


def test_people_and_groups_are_found_by_part_of_a_name_the_closest_first(team):
    User.objects.bulk_create(User(username=name) for name in ("adèle", "Èlena", "èle"))
    User.objects.create(username="èlegant", is_active=False)
    Group.objects.create(name="Modèles")
    assert names(team.outsider, "people/?limit=2&q=%20@%C3%88LE") == ["èle", "Èlena", "adèle"]
    assert names(team.outsider, "groups/?q=%C3%88LE") == ["Modèles"]
    assert names(team.outsider, "people/?q=%25") == names(team.outsider, "people/?q=%00") == []
    assert team.anonymous.send("GET", "people/").status_code == 401


def test_without_the_directory_one_finds_only_those_one_works_with(team, settings):
    settings.AGENTSITE_DIRECTORY = False
    Group.objects.create(name="theirs")
    team.outsider.user.groups.create(name="ours").user_set.add(team.viewer.user)
    assert names(team.outsider, "people/") == ["outsider", "viewer"]
    assert names(team.outsider, "groups/") == ["ours"]
    assert names(team.owner, "people/") == ["editor", "owner", "viewer"]


def test_the_closest_spelling_wins_and_a_tie_finds_nobody(db):
    User.objects.bulk_create(User(username=name) for name in ("Bob", "BOB", "cy", "@cy", "dee"))
    wanted = {
        " @Bob ": "Bob",
        "BOB": "BOB",
        "bob": None,
        "@cy": "@cy",
        "@CY": "@cy",
        "@ DEE": "dee",
        "@": None,
    }
    assert {typed: getattr(find_user(typed), "username", None) for typed in wanted} == wanted


@pytest.mark.parametrize("who", ["owner", "viewer"])
def test_a_removal_takes_any_spelling(team, who):
    assert getattr(team, who).send("DELETE", f"{team.path}members/@Viewer/").status_code == 204
