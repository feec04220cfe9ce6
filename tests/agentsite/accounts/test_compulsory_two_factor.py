from unittest import mock

import pytest
from django.core.management import call_command
from django.test import Client

from agentsite.accounts.credentials import still_valid
from agentsite.accounts.models import Token, User
from tests.agentsite.accounts.steps import code_of, is_signed_in, sign_in, turn_on_two_factor
from tests.support.server import PASSWORD
from threads.credentials import of_session
from threads.live import handshake

SET_UP = "/accounts/2fa/"


@pytest.fixture(autouse=True)
def compulsory(settings):
    settings.AGENTSITE_REQUIRE_TWO_FACTOR = True


def ways_in(client):
    key = client.session.session_key
    headers = {"cookie": f"sessionid={key}", "host": "localhost", "origin": "http://localhost"}
    open_ways = {
        "page": client.get("/").status_code == 200,
        "settings": client.get("/accounts/settings/").status_code == 200,
        "admin": client.get("/admin/").status_code == 200,
        "REST": is_signed_in(client),
        "new socket": handshake.sign_in(headers),
        "open socket": still_valid([of_session(key)]),
    }
    return {way for way, is_open in open_ways.items() if is_open}


def test_a_session_can_only_set_it_up_and_must_again_after_a_reset(client, ann):
    User.objects.update(is_staff=True)
    sign_in(client)
    assert ways_in(client) == set()
    assert "requires two-factor" in client.get("/", follow=True).text
    refused = client.get("/api/v1/threads/")
    assert (refused.status_code, "requires two-factor" in refused.text) == (401, True)

    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert client.get(f"{SET_UP}passkeys/add/").status_code == 200
    secret = client.get(f"{SET_UP}totp/activate/").context["form"].secret
    client.post(f"{SET_UP}totp/activate/", {"code": code_of(secret)})
    assert ways_in(client) == {"page", "settings", "admin", "REST", "new socket", "open socket"}

    with mock.patch("agentsite.schema.bring_up_to_date"):
        call_command("resettwofactor", "ann")
    assert ways_in(client) == set()
    assert client.post("/accounts/logout/").url == "/accounts/login/"


def test_setting_it_up_lets_in_no_other_browser(client, ann, django_capture_on_commit_callbacks):
    sign_in(client)
    with django_capture_on_commit_callbacks(execute=True):
        turn_on_two_factor()
    assert not is_signed_in(client)


def test_tokens_work_but_open_no_page_and_none_is_made(client, ann):
    bearer = {"Authorization": f"Bearer {Token.issue(ann)}"}
    assert Client().get("/api/v1/threads/", headers=bearer).status_code == 200
    sign_in(client)
    form = {"name": "Another", "days": 7, "scope": "write"}
    assert client.post("/accounts/settings/", form, headers=bearer).url == SET_UP
    assert Token.objects.count() == 1
