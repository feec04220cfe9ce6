from unittest import mock

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import call_command
from django.test import Client

from agentsite.accounts.models import CacheEntry, User
from tests.agentsite.accounts.steps import code_of, is_signed_in, sign_in, turn_on_two_factor

ASK = "/accounts/2fa/authenticate/"


def gets_in_with(*codes, path="/accounts/login/"):
    client = Client()
    assert sign_in(client, path=path).url == ASK
    assert not is_signed_in(client)
    for code in codes:
        client.post(ASK, {"code": code})
    return is_signed_in(client)


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_each_code_works_once(ann, path):
    User.objects.update(is_staff=True)
    secret, recovery = turn_on_two_factor()
    assert secret not in str(Authenticator.objects.values())
    CacheEntry.objects.all().delete()
    for code in (code_of(secret), recovery[0]):
        assert [gets_in_with(code, path=path), gets_in_with(code, path=path)] == [True, False]


def test_codes_cannot_be_guessed_at_length(ann):
    _, recovery = turn_on_two_factor()
    assert not gets_in_with(*["wrong"] * 5)
    assert not gets_in_with(recovery[0])


def test_signed_in_staff_cannot_become_somebody_else_by_the_admins_form(admin_client, admin_user, ann):
    User.objects.update(is_staff=True)
    turn_on_two_factor()
    sign_in(admin_client, path="/admin/login/")
    assert admin_client.get("/admin/").context["user"] == admin_user


def test_under_another_secret_key_no_code_fits_until_the_command_resets_it(client, ann, settings):
    secret, recovery = turn_on_two_factor()
    settings.SECRET_KEY = "another"
    assert not gets_in_with(code_of(secret), recovery[0])
    with mock.patch("agentsite.schema.bring_up_to_date"):
        call_command("resettwofactor", "ann")
    assert sign_in(client).url == "/"


def test_staff_turn_it_off(client, admin_client, ann):
    turn_on_two_factor()
    admin_client.post("/admin/accounts/user/", {"action": "turn_off_two_factor", "_selected_action": ann.pk})
    assert sign_in(client).url == "/"
