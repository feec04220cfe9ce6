import pytest
from django.test import Client

from agentsite.accounts.models import CacheEntry, User
from tests.agentsite.accounts.steps import is_signed_in, sign_in


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_five_failures_shut_a_username_at_that_address_whatever_the_host_and_case(client, ann, path):
    for n in range(5):
        sign_in(client, "ANN" if n % 2 else "ann", "wrong", path, HTTP_HOST=f"localhost:{n + 1}")
    assert "Too many" in sign_in(client, path=path).text
    assert not is_signed_in(client)
    # The count is in the database alone, where every process finds it.
    CacheEntry.objects.all().delete()
    assert sign_in(client, path=path).status_code == 302


@pytest.mark.parametrize(("proxies", "neighbour"), [(1, 302), (0, 200)])
def test_an_address_is_the_one_that_a_declared_proxy_saw(ann, settings, proxies, neighbour):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    settings.ACCOUNT_RATE_LIMITS = {"login_failed_at_address": "2/h/ip"}
    for n in range(2):
        sign_in(Client(), f"guess{n}", HTTP_X_FORWARDED_FOR=f"198.51.100.{n}, 192.0.2.1")
    assert "Too many" in sign_in(Client(), HTTP_X_FORWARDED_FOR="192.0.2.1").text
    assert sign_in(Client(), HTTP_X_FORWARDED_FOR="192.0.2.2").status_code == neighbour


def test_successes_are_not_counted(ann):
    assert {sign_in(Client()).status_code for _ in range(7)} == {302}


def test_the_admin_turns_away_a_user_who_is_not_staff(client, ann):
    sign_in(client)
    assert client.get("/admin/", follow=True).status_code == 403


def test_a_stranger_at_one_address_shuts_nobody_else_out(ann):
    for _ in range(31):
        sign_in(Client(), password="wrong", REMOTE_ADDR="192.0.2.1")
    assert sign_in(Client()).status_code == 302


def test_failures_from_many_addresses_are_limited_but_spare_a_known_browser(client, ann):
    sign_in(client)
    client.post("/accounts/logout/")
    sign_in(bobs := Client(), User.objects.create_user("bob", password="his own").username, "his own")
    bobs.post("/accounts/logout/")
    for n in range(20):
        assert "not correct" in sign_in(Client(), password="wrong", REMOTE_ADDR=f"192.0.2.{n}").text
    assert "Too many" in sign_in(Client()).text
    assert "Too many" in sign_in(bobs).text
    assert sign_in(client).status_code == 302


def test_a_known_browser_has_only_five_guesses_too(client, ann):
    sign_in(client)
    client.post("/accounts/logout/")
    for _ in range(5):
        sign_in(client, password="wrong")
    assert "Too many" in sign_in(client).text
