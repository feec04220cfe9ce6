import re

import pytest
from django.contrib.auth.models import Group, Permission
from django.utils import timezone

from agentsite.accounts.forms import JoinForm
from agentsite.accounts.models import Invitation, User
from tests.agentsite.accounts.steps import is_signed_in, post_at_once
from tests.support.server import PASSWORD

FORM = {"username": "bob", "password1": PASSWORD, "password2": PASSWORD}


def invite(client, **fields):
    form = {"note": "Bob", "expires_at_0": "2999-01-01", "expires_at_1": "00:00", **fields}
    link = re.search(r"/accounts/join/[\w-]+/", client.post("/admin/accounts/invitation/add/", form).text)
    return link and link[0]


def test_a_link_makes_one_account_in_its_groups(admin_client, client):
    group = Group.objects.create(name="writers")
    link = invite(admin_client, groups=[group.pk])
    assert link.split("/")[3] not in str(Invitation.objects.values())
    assert "username already" in client.post(link, FORM | {"username": "ADMIN"}).text
    assert client.post(link, FORM).url == "/"
    assert is_signed_in(client)
    bob = Invitation.objects.get().accepted_by
    assert (bob.username, bob.is_staff, list(bob.groups.all())) == ("bob", False, [group])
    assert (
        admin_client.get(f"/admin/accounts/invitation/{Invitation.objects.get().pk}/change/").status_code
        == 200
    )
    bob.delete()
    assert client.post(link, FORM).status_code == 404


def test_an_expired_or_wrong_link_makes_nobody_and_there_is_no_other_way_in(admin_client, client):
    link = invite(admin_client)
    Invitation.objects.update(expires_at=timezone.now())
    for path in (link, "/accounts/join/guess/", "/accounts/signup/"):
        assert client.post(path, FORM).status_code == 404
    assert User.objects.count() == 1


def test_staff_give_only_their_own_groups(client, ann):
    own, other = Group.objects.create(name="own"), Group.objects.create(name="other")
    own.permissions.add(Permission.objects.get(codename="add_invitation"))
    ann.groups.add(own)
    User.objects.update(is_staff=True)
    client.force_login(ann)
    assert not invite(client, groups=[other.pk])
    assert invite(client, groups=[own.pk])


@pytest.mark.django_db(transaction=True)
def test_simultaneous_posts_make_one_account(admin_client):
    assert post_at_once(JoinForm, invite(admin_client), [FORM, FORM | {"username": "ann"}]) == [302, 404]
    assert User.objects.count() == 2


def test_an_invitation_cannot_be_saved_already_expired(admin_client):
    assert not invite(admin_client, expires_at_0="2001-01-01")
    assert not Invitation.objects.exists()
