import pytest
from django.contrib.auth.models import Group
from django.test import Client

from agentsite.accounts.models import User
from threads.saved_prompts.models import SavedPrompt


@pytest.fixture
def path(team):
    body = {"name": " /Greet ", "text": "{{who}}, {{ when }}, {{who}} {{ }} {x}"}
    path = f"saved-prompts/{team.owner.send('POST', 'saved-prompts/', body).json()['id']}/"
    for role in ("viewer", "editor"):
        team.owner.send("POST", f"{path}members/", {"username": role, "role": role})
    return path


def listed(person):
    return [(each["name"], each["role"]) for page in person.pages("saved-prompts/?limit=1") for each in page]


@pytest.mark.parametrize(
    ("route", "statuses"),
    [
        ("GET ", (200, 200, 200)),
        ("PATCH ", (403, 200, 200)),
        ("DELETE ", (403, 403, 204)),
        ("GET members/", (200, 200, 200)),
        ("POST members/", (403, 403, 201)),
        ("DELETE members/?username=editor", (403, 204, 404)),
        ("DELETE members/?username=owner", (403, 403, 409)),
    ],
)
def test_each_person_gets_what_their_role_allows(team, path, route, statuses):
    method, tail = route.split(" ")
    body = {"text": "New", "username": "outsider", "role": "viewer"}
    people = team.anonymous, team.outsider, team.viewer, team.editor, team.owner
    assert [person.send(method, path + tail, body).status_code for person in people] == [401, 404, *statuses]


def test_a_prompt_has_a_plain_name_and_lists_its_blanks(team, path):
    saved = team.viewer.send("GET", path).json()
    assert (saved["name"], saved["blanks"], saved["owner"]) == ("greet", ["who", "when"], "owner")


def test_bad_input_and_stale_edits_change_nothing(team, path):
    blanks = "".join(f"{{{{{number}}}}}" for number in range(21))
    names = [{"name": name} for name in ("GREET", "two words", "a/b", "/", "x" * 51, 1)]
    for bad in (*names, {"text": " "}, {"text": blanks}, {"text": "x" * 10_001}):
        refused = team.owner.send("POST", "saved-prompts/", {"name": "new", "text": "Hi"} | bad)
        assert (refused.status_code, refused.json()["fields"].keys()) == (400, bad.keys())
    assert team.editor.send("PATCH", path, {"text": "Mine", "replaces": "Old"}).status_code == 409
    for share in ({"username": "viewer", "role": "owner"}, {"group": "none", "role": "viewer"}):
        assert team.owner.send("POST", f"{path}members/", share).status_code == 400
    assert SavedPrompt.objects.get().text.startswith("{{who}}")


@pytest.mark.database
def test_access_follows_a_group_and_the_higher_role_counts(team, path):
    group = Group.objects.create(name="Writers")
    group.user_set.add(team.owner.user, team.viewer.user, team.outsider.user)
    team.owner.send("POST", f"{path}members/", {"group": "Writers", "role": "editor"})
    team.viewer.send("POST", "saved-prompts/", {"name": "greet", "text": "My own"})
    assert listed(team.viewer) == [("greet", "editor"), ("greet", "owner")]
    assert listed(team.outsider) == [("greet", "editor")]
    group.user_set.remove(team.outsider.user)
    assert listed(team.outsider) == []
    assert team.owner.send("DELETE", f"{path}members/?group=Writers").status_code == 204
    assert listed(team.viewer)[0] == ("greet", "viewer")


def test_a_shared_prompt_outlives_its_owners_account(team, path):
    team.owner.send("POST", "saved-prompts/", {"name": "private", "text": "Hi"})
    team.editor.send("POST", "saved-prompts/", {"name": "greet", "text": "Taken"})
    team.owner.user.delete()
    assert listed(team.editor) == [("greet-2", "owner"), ("greet", "owner")]
    assert listed(team.viewer) == [("greet-2", "viewer")]
    assert SavedPrompt.objects.count() == 2


def test_the_admin_lists_only_shared_prompts(team, path):
    private = team.owner.send("POST", "saved-prompts/", {"name": "numbat", "text": "Hi"}).json()
    staff = Client()
    staff.force_login(User.objects.create(username="root", is_staff=True, is_superuser=True))
    page = staff.get("/admin/threads/savedprompt/").content
    assert (b"greet" in page, b"numbat" in page) == (True, False)
    assert staff.get(f"/admin/threads/savedprompt/{private['id']}/change/").status_code == 302
