import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from agentsite.accounts.credentials import of_session, of_token, still_valid
from agentsite.accounts.models import Token, User


def sign_in(user):
    browser = Client()
    browser.force_login(user)
    token = Token.find(Token.issue(user))
    return {"session": of_session(browser.session.session_key), "token": of_token(token.pk)}


@pytest.mark.parametrize(
    ("change", "left"),
    [
        pytest.param(lambda: Token.objects.all().delete(), ["session"], id="revoked"),
        pytest.param(lambda: Session.objects.all().delete(), ["token"], id="signed out"),
        pytest.param(lambda: Session.objects.update(expire_date=timezone.now()), ["token"], id="expired"),
        pytest.param(lambda: Session.objects.update(session_data="damaged"), ["token"], id="damaged"),
        pytest.param(lambda: User.objects.update(password="another"), ["token"], id="new password"),
        pytest.param(lambda: User.objects.update(is_active=False), [], id="deactivated"),
        pytest.param(lambda: User.objects.all().delete(), [], id="deleted"),
    ],
)
def test_a_credential_ends_with_what_it_rests_on(ann, change, left):
    held = sign_in(ann)
    assert still_valid(held.values()) == set(held.values())
    change()
    assert still_valid(held.values()) == {held[kind] for kind in left}


def test_thousands_of_credentials_take_three_queries(db, django_assert_num_queries):
    real = {held for n in range(5) for held in sign_in(User.objects.create_user(f"user {n}")).values()}
    gone = [f"{kind}:{n}" for kind in ("token", "session") for n in range(10_000, 12_000)]
    with django_assert_num_queries(3):
        assert still_valid([*real, *gone, "token:x", ""]) == real
