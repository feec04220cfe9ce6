import pytest
import requests
from django.test import Client

from agentsite.accounts.models import User
from tests.agentsite.accounts.steps import is_signed_in, sign_in_and_confirm, turn_on_two_factor
from tests.support.identity_provider import CLIENT_ID, CLIENT_SECRET, identity_provider

START = "/accounts/oidc/sso/login/"


@pytest.fixture
def provider(db, settings):
    with identity_provider() as provider:
        app = {"provider_id": "sso", "name": "Team ID", "client_id": CLIENT_ID, "secret": CLIENT_SECRET}
        app["settings"] = {"server_url": provider.url, "oauth_pkce_enabled": True}
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app]}}
        settings.AGENTSITE_OIDC_NAME = "Team ID"
        yield provider


def way_back(client, **form):
    address = client.post(START, form).context["address"]
    return requests.get(address, allow_redirects=False).headers["Location"]


def arrive(client, **form):
    return client.get(way_back(client, **form), follow=True)


def test_a_stranger_gets_no_account_even_with_a_members_name_and_address(provider, client, ann):
    User.objects.update(email="ann@example.com")
    provider.claims["email_verified"] = True
    assert "No account yet" in arrive(client).text
    assert (is_signed_in(client), User.objects.count()) == (False, 1)


def test_a_connected_account_signs_in_and_still_needs_its_second_factor(provider, client, ann):
    sign_in_and_confirm(client)
    assert "Team ID" in arrive(client, process="connect").text
    assert arrive(Client()).wsgi_request.user == ann
    turn_on_two_factor()
    assert arrive(other := Client()).request["PATH_INFO"] == "/accounts/2fa/authenticate/"
    assert not is_signed_in(other)
    User.objects.update(is_active=False)
    assert arrive(Client()).request["PATH_INFO"] == "/accounts/inactive/"


@pytest.mark.django_db(transaction=True)
def test_open_sign_up_waits_for_the_first_admin_and_never_takes_over_a_name(provider, client, settings):
    settings.AGENTSITE_OIDC_SIGN_UP = True
    assert "No account yet" in arrive(client).text
    ann = User.objects.create_superuser("ann")
    newcomer = arrive(client).wsgi_request.user
    assert (newcomer.is_authenticated, newcomer == ann, newcomer.is_staff) == (True, False, False)
    client.post("/accounts/delete/", {"confirmation": newcomer.username})
    assert list(User.objects.all()) == [ann]


def test_an_answer_for_another_browser_or_site_signs_nobody_in(provider, client, ann, settings):
    settings.AGENTSITE_OIDC_SIGN_UP = True
    client.get(way_back(Client()))
    provider.claims["aud"] = "another-site"
    arrive(client)
    assert (is_signed_in(client), User.objects.count()) == (False, 1)


def test_a_provider_that_is_down_gets_an_error_page(provider, client):
    provider.shutdown()
    provider.server_close()
    assert client.post(START).status_code == 502
