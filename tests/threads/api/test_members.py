from urllib.parse import quote

import pytest

from tests.threads.api.team import Person


def add(team, username, role="viewer"):
    return team.owner.send("POST", f"{team.path}members/", {"username": username, "role": role})


@pytest.mark.parametrize("name", ["a/b", "a/", "a.json", "..", "=1+1", "<b>", '"; --', "50%2F?#", "北京"])
@pytest.mark.parametrize("route", ["members/{}/", "members/?username={}"])
def test_any_username_can_be_added_and_removed(team, name, route):
    person = Person(name)
    assert add(team, name).json() == {"username": name, "role": "viewer"}
    assert person.send("GET", team.path).status_code == 200
    assert team.owner.send("DELETE", team.path + route.format(quote(name, safe=""))).status_code == 204
    assert person.send("GET", team.path).status_code == 404


def test_adding_a_member_again_changes_their_role(team):
    add(team, "viewer", "owner")
    pages = [[tuple(m.values()) for m in page] for page in team.editor.pages(f"{team.path}members/?limit=2")]
    assert pages == [[("owner", "owner"), ("editor", "editor")], [("viewer", "owner")]]


@pytest.mark.parametrize(
    ("name", "role", "field"),
    [("nobody", "viewer", "username"), (7, "viewer", "username"), ("editor", "king", "role")],
)
def test_an_unknown_user_or_role_is_a_400(team, name, role, field):
    assert list(add(team, name, role).json()["fields"]) == [field]


def test_a_name_is_found_in_any_case_unless_two_people_have_it(team, django_user_model):
    for name in ("Émile", "Kim", "KIM"):
        django_user_model.objects.create(username=name)
    assert list(add(team, "kim", "viewer").json()["fields"]) == ["username"]
    for typed in ("éMILE", "KIM"):
        add(team, typed, "viewer")
    members = set(team.thread.members.values_list("user__username", flat=True))
    assert members & {"Émile", "Kim", "KIM"} == {"Émile", "KIM"}


@pytest.mark.parametrize(("tail", "status"), [("owner/", 409), ("outsider/", 404), ("%00/", 404), ("", 400)])
def test_the_last_owner_and_a_stranger_cannot_be_removed(team, tail, status):
    assert team.owner.send("DELETE", f"{team.path}members/{tail}").status_code == status
    assert team.thread.members.count() == 3
