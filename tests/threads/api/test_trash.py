from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.threads.api.test_restore import restore
from threads.actions.access import SITE
from threads.actions.members import set_member
from threads.actions.purging import purge_deleted
from threads.actions.retention import expire_threads
from threads.actions.threads import create_thread, delete_thread
from threads.api import responses
from threads.attachments.actions import sweep_uploads
from threads.attachments.models import Attachment
from threads.models import Role, Thread
from threads.projects.actions import create_project, move_thread
from threads.projects.members import remove_project_member, set_project_member

ADMIN = "/admin/threads/trashedthread/"


def titles(person, query=""):
    return [thread["title"] for page in person.pages(f"trash/{query}") for thread in page]


def wait(**span):
    """Lets that much time pass, and the tick tidy up."""
    Thread.objects.update(deleted_at=F("deleted_at") - timedelta(**span))
    while purge_deleted() or sweep_uploads():
        pass


@pytest.fixture
def trashed(team):
    team.ask("Aubergine", "Yes")
    Thread.objects.create(parent=team.thread)
    assert team.owner.send("DELETE", team.path).status_code == 204
    return team


def test_a_thread_and_its_file_are_hidden_in_the_trash_and_whole_after_29_days(team, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    upload = {"file": SimpleUploadedFile("a.bin", b"\0\1")}
    file = team.owner.client.post("/api/v1/attachments/", upload).json()["id"]
    team.owner.send("POST", f"{team.path}messages/", {"text": "Aubergine", "attachments": [file]})

    def seen():
        found = team.viewer.send("GET", "threads/?search=aubergine").json()["results"]
        return len(found), Attachment.objects.readable_by(team.viewer.user.pk).count()

    team.owner.send("DELETE", team.path)
    wait(days=29)
    assert seen() == (0, 0)
    assert restore(team, team.owner) == 200
    assert (seen(), titles(team.owner)) == ((1, 1), [])

    team.owner.send("DELETE", team.path)
    wait(days=30, minutes=2)
    assert not Thread.objects.exists()
    assert not Attachment.objects.exists()


def test_the_trash_is_listed_to_owners_latest_first(trashed):
    for title in "ab":
        delete_thread(create_thread(trashed.owner.user, title).thread_id, trashed.owner.user)
    assert titles(trashed.owner, "?limit=1") == ["b", "a", "Plans"]
    assert responses.TrashPage(data=trashed.owner.send("GET", "trash/").json()).is_valid()
    assert titles(trashed.editor) == titles(trashed.outsider) == []
    assert trashed.owner.send("GET", "trash/?cursor=x").status_code == 400


def test_an_owner_deletes_for_good_only_what_is_in_the_trash(trashed):
    path, live = f"trash/{trashed.thread.id}/", create_thread(trashed.owner.user).thread
    people = (trashed.editor, trashed.outsider, trashed.owner, trashed.owner)
    assert [person.send("DELETE", path).status_code for person in people] == [403, 404, 204, 404]
    assert trashed.owner.send("DELETE", f"trash/{live.id}/").status_code == 404
    assert restore(trashed, trashed.owner) == 404
    wait(minutes=2)
    assert list(Thread.objects.all()) == [live]


@pytest.mark.parametrize("by", ["staff", "retention", "retention, from the trash"])
def test_what_the_site_deleted_cannot_be_restored_and_is_purged_soon(team, settings, by):
    settings.AGENTSITE_RETENTION_DAYS = 1
    Thread.objects.update(created_at=timezone.now() - timedelta(days=2))
    if by != "retention":
        delete_thread(team.thread.id, SITE if by == "staff" else team.owner.user)
    assert expire_threads() == (by != "staff")
    assert not expire_threads()
    assert (restore(team, team.owner), titles(team.owner)) == (404, [])
    wait(minutes=2)
    assert not Thread.objects.exists()


def test_a_removed_owner_of_a_project_no_longer_sees_its_trash(team):
    owner = team.owner.user
    project = create_project(owner, "Trip").project_id
    set_project_member(project, owner, "outsider", Role.OWNER)
    move_thread(team.thread.id, owner, project)
    delete_thread(team.thread.id, owner)
    assert titles(team.outsider) == ["Plans"]
    remove_project_member(project, owner, "outsider")
    assert titles(team.outsider) == []


def test_an_accounts_trash_goes_with_it_unless_it_has_another_owner(trashed, admin_client):
    owner = trashed.owner.user
    shared = create_thread(owner, "Ours").thread_id
    set_member(shared, owner, "editor", Role.OWNER)
    delete_thread(shared, owner)
    warning = admin_client.get(f"/admin/accounts/user/{owner.pk}/delete/").text
    assert ("Plans" in warning, "Ours" in warning) == (True, False)
    owner.delete()
    wait(minutes=2)
    assert titles(trashed.editor) == [Thread.objects.get().title] == ["Ours"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL scans any table that is this small.")
def test_the_purge_looks_only_at_what_is_due(trashed):
    with CaptureQueriesContext(connection) as queries:
        assert not purge_deleted()
    with connection.cursor() as cursor:
        plan = str(cursor.execute(f"EXPLAIN QUERY PLAN {queries[0]['sql']}").fetchall())
    assert "deleted_at<?" in plan
    assert "SCAN" not in plan


def test_staff_restore_from_the_trash_and_delete_for_good(trashed, admin_client):
    chosen = {"_selected_action": [trashed.thread.id]}
    assert "Plans" in admin_client.get(ADMIN, {"q": "editor"}).text
    admin_client.post(ADMIN, chosen | {"action": "restore"})
    assert trashed.owner.send("DELETE", trashed.path).status_code == 204
    admin_client.post(ADMIN, chosen | {"action": "delete_selected", "post": "yes"})
    assert restore(trashed, trashed.owner) == 404


def test_staff_without_rights_over_threads_have_none_over_the_trash(trashed, client):
    trashed.editor.user.is_staff = True
    trashed.editor.user.save()
    client.force_login(trashed.editor.user)
    assert client.get(ADMIN).status_code == 403
