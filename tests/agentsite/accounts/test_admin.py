import pytest
from django.contrib.auth.models import Permission

from agentsite.accounts.models import Token, User
from tests.support.server import PASSWORD
from threads.actions.members import set_member
from threads.actions.threads import create_thread
from threads.models import Role

USERS = "/admin/accounts/user/"
FLAGS = ("is_active", "is_staff", "is_superuser")


def edit(client, user, username=None, without=None):
    form = {"username": username or user.username, "date_joined_0": "2001-01-01", "date_joined_1": "00:00"}
    return client.post(f"{USERS}{user.pk}/change/", form | {flag: "on" for flag in FLAGS if flag != without})


def test_an_admin_adds_a_person_who_can_then_sign_in(admin_client, client):
    form = {"username": "<b>ann", "usable_password": "true", "password1": PASSWORD, "password2": PASSWORD}
    page = admin_client.post("/admin/accounts/user/add/", form, follow=True)
    assert "&lt;b&gt;ann" in page.text
    assert "<b>ann" not in page.text
    assert client.login(username="<b>ann", password=PASSWORD)


def test_an_admin_revokes_a_token_without_seeing_it(admin_client, ann):
    secret = Token.issue(ann)
    token = Token.find(secret)
    page = admin_client.get(f"/admin/accounts/token/{token.pk}/change/").text
    assert token.hint in page
    assert secret not in page
    admin_client.post(f"/admin/accounts/token/{token.pk}/delete/", {"post": "yes"})
    assert Token.find(secret) is None


@pytest.mark.django_db(transaction=True)
def test_an_admin_deletes_a_person_who_has_tokens_and_threads(admin_client, client, ann):
    headers = {"Authorization": f"Bearer {Token.issue(ann)}"}
    assert client.post("/api/v1/threads/", {}, "application/json", headers=headers).status_code == 201
    admin_client.post(f"/admin/accounts/user/{ann.pk}/delete/", {"post": "yes"})
    assert not User.objects.filter(username="ann").exists()


@pytest.mark.parametrize("flag", FLAGS)
def test_the_last_superuser_stays_one_until_there_is_another(admin_client, admin_user, ann, flag):
    assert "last superuser" in edit(admin_client, admin_user, without=flag).text
    assert edit(admin_client, ann).status_code == 302
    edit(admin_client, admin_user, without=flag)
    assert User.objects.filter(pk=admin_user.pk, **{flag: False}).exists()


def test_the_last_superusers_are_deleted_neither_alone_nor_together(admin_client, admin_user, ann):
    assert "last superuser" in admin_client.post(f"{USERS}{admin_user.pk}/delete/", {"post": "yes"}).text
    edit(admin_client, ann)
    both = {"action": "delete_selected", "_selected_action": [ann.pk, admin_user.pk], "post": "yes"}
    assert "last superuser" in admin_client.post(USERS, both).text
    assert User.objects.count() == 2


def test_nobody_is_renamed_to_anothers_name_in_other_case_but_old_twins_can_be_edited(admin_client, ann):
    User.objects.create(username="Émile")
    assert "username already" in edit(admin_client, ann, "émile").text
    assert edit(admin_client, User.objects.create(username="ANN")).status_code == 302


def test_deleting_a_user_tells_of_their_threads_and_names_them_to_whom_it_may(client, admin_user, ann):
    create_thread(ann, "Diary")
    set_member(create_thread(ann, "Plans").thread_id, ann, "admin", Role.VIEWER)
    client.force_login(admin_user)
    page = client.get(f"{USERS}{ann.pk}/delete/")
    assert [each.names for each in page.context["consequences"]] == [["Diary"], ["Plans"]]
    assert "Diary" in page.text
    admin_user.user_permissions.add(Permission.objects.get(codename="delete_user"))
    User.objects.update(is_superuser=False)
    page = client.get(f"{USERS}{ann.pk}/delete/").text
    assert ("deleted too: 1" in page, "Diary" in page, "Plans" in page) == (True, False, False)
