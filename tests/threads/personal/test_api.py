import pytest
from django.test import Client

from agentsite.accounts.models import User
from tests.threads.transfer.samples import bring
from tests.threads.transfer.test_everything import everything
from threads.personal import actions
from threads.personal.models import Memory, Profile


def texts(person):
    return [memory["text"] for page in person.pages("memories/?limit=2") for memory in page]


def test_instructions_are_ones_own_and_a_stale_edit_is_refused(team):
    me = team.owner
    assert me.send("GET", "me/").json() == {"username": "owner", "instructions": ""}
    assert me.send("PATCH", "me/", {"instructions": "Be brief."}).json()["instructions"] == "Be brief."
    assert me.send("PATCH", "me/", {"instructions": "Other", "replaces": ""}).status_code == 409
    for bad in ({}, {"instructions": 1}, {"instructions": "x" * 4001}):
        assert me.send("PATCH", "me/", bad).status_code == 400
    assert me.send("GET", "me/").json()["instructions"] == "Be brief."
    assert team.editor.send("GET", "me/").json()["instructions"] == ""
    assert team.anonymous.send("GET", "me/").status_code == 401


@pytest.mark.database
def test_memories_are_added_once_and_changed_only_by_their_person(team):
    me = team.owner
    first, *_others = (me.send("POST", "memories/", {"text": text}).json() for text in ("a", "b", " a ", "c"))
    path = f"memories/{first['id']}/"
    for method in ("GET", "PATCH", "DELETE"):
        assert team.editor.send(method, path, {"text": "x"}).status_code == 404
    for bad in (" ", "x" * 501, 1):
        assert me.send("PATCH", path, {"text": bad}).status_code == 400
    assert me.send("PATCH", path, {"text": "z"}).json() == first | {"text": "z"}
    assert (texts(me), texts(team.editor)) == (["z", "b", "c"], [])
    assert me.send("DELETE", path).status_code == 204
    assert texts(me) == ["b", "c"]
    assert me.send("GET", "memories/?cursor=no").status_code == 400


@pytest.mark.parametrize("limit", ["MAX_MEMORIES", "MEMORIES_LENGTH"])
def test_a_full_memory_refuses_more_and_drops_nothing(team, monkeypatch, limit):
    monkeypatch.setattr(actions, limit, 2)
    assert [team.owner.send("POST", "memories/", {"text": t}).status_code for t in "abc"] == [201, 201, 409]
    assert texts(team.owner) == ["a", "b"]


def test_staff_can_erase_it_but_not_read_it(team):
    actions.set_instructions(team.owner.user.pk, "numbat")
    actions.add_memory(team.owner.user.pk, "numbat")
    staff, listed = Client(), "/admin/threads/profile/"
    staff.force_login(User.objects.create(username="root", is_staff=True, is_superuser=True))
    one = f"{listed}{Profile.objects.get().pk}/"
    for path in (listed, f"{one}change/", f"{one}delete/"):
        page = staff.get(path)
        assert (page.status_code, b"owner" in page.content, b"numbat" in page.content) == (200, True, False)
    staff.post(f"{one}delete/", {"post": "yes"})
    assert not Memory.objects.exists()


def test_it_moves_with_an_export_replaces_nothing_and_goes_with_the_account(team):
    me, there = team.owner, team.outsider
    me.send("PATCH", "me/", {"instructions": "Be brief."})
    me.send("POST", "memories/", {"text": "Keeps bees."})
    saved = me.send("POST", "saved-prompts/", {"name": "hi", "text": "Hello {{who}}"}).json()
    me.send("POST", f"saved-prompts/{saved['id']}/members/", {"username": "viewer", "role": "viewer"})
    export = everything(me)
    assert "Added from the export: 1" in " ".join(bring(there, export).notes)
    assert bring(there, export).notes == []
    assert there.send("GET", "me/").json()["instructions"] == "Be brief."
    assert texts(there) == ["Keeps bees."]
    (copy,) = there.send("GET", "saved-prompts/").json()["results"]
    assert (copy["text"], copy["role"]) == ("Hello {{who}}", "owner")
    assert there.send("GET", f"saved-prompts/{copy['id']}/members/").json()["results"] == []

    there.send("PATCH", "me/", {"instructions": "Newer"})
    there.send("PATCH", f"saved-prompts/{copy['id']}/", {"text": "Newer"})
    assert [" left out" in note for note in bring(there, export).notes] == [True, True]
    assert there.send("GET", "me/").json()["instructions"] == "Newer"

    me.user.delete()
    assert [memory.profile.user for memory in Memory.objects.all()] == [there.user]
