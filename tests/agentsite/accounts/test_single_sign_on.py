import pytest
import requests
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import Group, Permission
from django.db.models.signals import m2m_changed
from django.test import Client

from agentsite.accounts.models import User
from tests.agentsite.accounts.steps import code_of, is_signed_in, sign_in_and_confirm, turn_on_two_factor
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


def test_somebody_without_a_password_can_set_up_a_compulsory_second_factor(provider, client, ann, settings):
    settings.AGENTSITE_OIDC_SIGN_UP = settings.AGENTSITE_REQUIRE_TWO_FACTOR = True
    assert "requires two-factor" in arrive(client).text
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": code_of(secret)})
    assert is_signed_in(client)


def test_a_provider_that_is_down_gets_an_error_page(provider, client):
    provider.shutdown()
    provider.server_close()
    assert client.post(START).status_code == 502


@pytest.fixture
def groups_after(provider, ann, settings):
    """Signs Ann in with these claims, and gives the names of her groups."""
    settings.AGENTSITE_OIDC_GROUPS_CLAIM = "groups"
    SocialAccount.objects.create(user=ann, provider="sso", uid="17")
    Group.objects.bulk_create(Group(name=name) for name in ("design", "legal", "sales"))

    def sign_in_with(**claims):
        provider.claims = {"sub": "17", **claims}
        client = Client()
        assert client.get(way_back(client)).url == "/"
        return set(ann.groups.values_list("name", flat=True))

    return sign_in_with


def test_the_claim_gives_and_takes_groups_but_never_those_given_by_hand(groups_after, ann):
    ann.groups.add(Group.objects.get(name="legal"))
    assert groups_after(groups=["design", "legal", "sales", "unknown"]) == {"design", "legal", "sales"}
    sales = Group.objects.get(name="sales")
    sales.user_set.remove(ann)
    sales.user_set.add(ann)
    heard = []
    m2m_changed.connect(hear := lambda action, **signal: heard.append(action), sender=User.groups.through)
    assert groups_after() == {"legal", "sales"}
    m2m_changed.disconnect(hear, sender=User.groups.through)
    assert heard == ["pre_remove", "post_remove"]
    assert groups_after(groups="design") == {"design", "legal", "sales"}
    SocialAccount.objects.get().delete()
    assert {group.name for group in ann.groups.all()} == {"legal", "sales"}


def test_the_claim_gives_no_permissions(groups_after, caplog):
    assert groups_after(groups=["design"]) == {"design"}
    for group in Group.objects.exclude(name="sales"):
        group.permissions.add(Permission.objects.get(codename="change_user"))
    assert groups_after(groups=["design", "legal", "sales"]) == {"sales"}
    assert "'legal', which has permissions" in caplog.text


def test_a_claim_may_be_nested_or_a_url_and_one_of_another_shape_gives_nothing(
    groups_after, settings, caplog
):
    settings.AGENTSITE_OIDC_GROUPS_CLAIM = "realm.roles"
    assert groups_after(realm={"roles": ["design"]}) == {"design"}
    assert groups_after(realm={"roles": [{"name": "design"}]}) == set()
    assert "not a list of names" in caplog.text
    settings.AGENTSITE_OIDC_GROUPS_CLAIM = "https://example.com/groups"
    assert groups_after(**{"https://example.com/groups": ["legal"]}) == {"legal"}


def test_signing_up_and_connecting_fill_groups_too(provider, client, ann, settings):
    settings.AGENTSITE_OIDC_SIGN_UP, settings.AGENTSITE_OIDC_GROUPS_CLAIM = True, "groups"
    design = Group.objects.create(name="design")
    provider.claims["groups"] = ["design"]
    newcomer = arrive(Client()).wsgi_request.user
    provider.claims["sub"] = "18"
    sign_in_and_confirm(client)
    arrive(client, process="connect")
    assert set(design.user_set.all()) == {ann, newcomer}
