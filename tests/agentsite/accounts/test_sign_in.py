import pytest
from channels.db import database_sync_to_async
from django.contrib.auth import get_user
from django.test import Client

from agentsite.accounts.models import Token, User
from tests.agentsite.accounts.steps import sign_in
from tests.support.server import PASSWORD
from threads.live.handshake import sign_in as sign_socket_in

THREADS = "/api/v1/threads/"


def test_signing_in_and_out(client, ann):
    assert "not correct" in client.post("/accounts/login/", {"username": "ann", "password": "no"}).text
    form = {"username": "ann", "password": PASSWORD, "next": "https://elsewhere.example/"}
    assert client.post("/accounts/login/", form).url == "/"
    assert client.get(THREADS).status_code == 200
    assert client.post("/accounts/logout/").url == "/accounts/login/"
    assert client.get(THREADS).status_code == 401


@pytest.mark.parametrize("header", ["Bearer", "Bearer wrong", "Bearer é b"])
def test_a_wrong_token_is_a_401_even_beside_a_good_cookie(client, ann, header):
    client.force_login(ann)
    assert client.get(THREADS, headers={"Authorization": header}).status_code == 401


def test_a_token_works_until_its_user_is_deactivated(client, ann):
    headers = {"Authorization": f"bearer {Token.issue(ann)}"}
    assert client.get(THREADS, headers=headers).status_code == 200
    ann.is_active = False
    ann.save()
    assert client.get(THREADS, headers=headers).status_code == 401


def test_a_write_by_cookie_needs_the_csrf_token(ann):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ann)
    assert browser.post(THREADS, {}, "application/json").status_code == 403
    assert "AGENTSITE_URL" in browser.post("/accounts/logout/").text


@pytest.mark.parametrize(
    ("typed", "meant"), [("ANN", "ann"), ("émile", "Émile"), ("bob", "bob"), ("Bob", "Bob"), ("BOB", None)]
)
def test_case_counts_only_between_names_that_differ_by_it(client, ann, typed, meant):
    for name in ("Émile", "bob", "Bob"):
        User.objects.create_user(name, password=PASSWORD)
    sign_in(client, typed)
    assert (get_user(client).username or None) == meant


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_a_sign_in_form_that_another_tab_outdated_leads_on(ann, path):
    browser = Client(enforce_csrf_checks=True)
    form = {"username": "ann", "password": PASSWORD, "next": "/accounts/settings/"}
    form["csrfmiddlewaretoken"] = str(browser.get(path).context["csrf_token"])
    browser.post(path, form)
    assert browser.post(path, form, follow=True).wsgi_request.path == "/accounts/settings/"
    elsewhere = browser.post(path, form | {"next": "https://elsewhere.example/"}, follow=True)
    assert elsewhere.redirect_chain[-1][0] == "/"
    del browser.cookies["sessionid"]
    assert "out of date" in browser.post(path, form, follow=True).text
    assert not get_user(browser).is_authenticated


@pytest.fixture
def cookie(client, ann):
    client.force_login(ann)
    return f"sessionid={client.session.session_key}"


@pytest.fixture
def secret(ann):
    return Token.issue(ann)


async def handshake(**headers):
    """The username and credential that the consumer would get, or None if it is refused."""
    signed_in = await database_sync_to_async(sign_socket_in)({"host": "localhost:8000"} | headers)
    return signed_in and (signed_in.user.username, signed_in.credential)


@pytest.mark.django_db(transaction=True)
async def test_a_socket_takes_a_cookie_only_from_the_sites_own_origin(cookie):
    credential = cookie.replace("sessionid=", "session:")
    assert await handshake(cookie=cookie, origin="http://localhost:8000") == ("ann", credential)
    assert await handshake(cookie=cookie) is None
    for origin in ("http://localhost:9000", "http://elsewhere.example", "null"):
        assert await handshake(cookie=cookie, origin=origin) is None
    assert await handshake(cookie=cookie, origin="http://rebound.example", host="rebound.example") is None
    assert await handshake(cookie="sessionid=unknownsession", origin="http://localhost:8000") is None


@pytest.mark.django_db(transaction=True)
async def test_a_socket_takes_a_token_from_anywhere(secret):
    token = await Token.objects.aget()
    assert await handshake(authorization=f"Bearer {secret}") == ("ann", f"token:{token.pk}")
    assert await handshake(authorization=f"Bearer {secret}x") is None
