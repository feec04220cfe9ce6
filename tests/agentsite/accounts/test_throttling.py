import pytest
from django.test import Client

from agentsite.accounts.models import CacheEntry
from tests.agentsite.accounts.steps import is_signed_in, sign_in


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_five_failures_shut_a_username_whatever_the_address_and_host(client, ann, path):
    for n in range(5):
        sign_in(
            client, password="wrong", path=path, REMOTE_ADDR=f"192.0.2.{n}", HTTP_HOST=f"localhost:{n + 1}"
        )
    assert "Too many" in sign_in(client, path=path).text
    assert not is_signed_in(client)
    # The count is in the database alone, where every process finds it.
    CacheEntry.objects.all().delete()
    assert sign_in(client, path=path).status_code == 302


@pytest.mark.parametrize(("proxies", "neighbour"), [(1, 302), (0, 200)])
def test_an_address_is_the_one_that_a_declared_proxy_saw(ann, settings, proxies, neighbour):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    settings.ACCOUNT_RATE_LIMITS = {"login_failed": "2/h/ip"}
    for n in range(2):
        sign_in(Client(), f"guess{n}", HTTP_X_FORWARDED_FOR=f"198.51.100.{n}, 192.0.2.1")
    assert "Too many" in sign_in(Client(), HTTP_X_FORWARDED_FOR="192.0.2.1").text
    assert sign_in(Client(), HTTP_X_FORWARDED_FOR="192.0.2.2").status_code == neighbour


def test_successes_are_not_counted(ann):
    assert {sign_in(Client()).status_code for _ in range(7)} == {302}


def test_the_admin_turns_away_a_user_who_is_not_staff(client, ann):
    sign_in(client)
    assert client.get("/admin/", follow=True).status_code == 403
