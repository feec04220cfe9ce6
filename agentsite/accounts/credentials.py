"""The site's tokens, and a check of many credentials at once that is quicker than the app's own."""

import json
from collections.abc import Collection, Iterator
from functools import lru_cache

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models.expressions import RawSQL
from django.utils import timezone

from agentsite.accounts.models import Token, User
from agentsite.accounts.second_factor import second_factors
from threads.credentials import SESSION, SignedIn, of_session

TOKEN = "token:"


def of_token(token_id: int) -> str:
    return f"{TOKEN}{token_id}"


def sign_in_with_token(secret: str) -> SignedIn | None:
    if (token := Token.find(secret)) is None:
        return None
    token.note_use()
    return SignedIn(token.user, token.read_only, of_token(token.pk))


def still_valid(credentials: Collection[str]) -> set[str]:
    """Those of `credentials` that would sign their holder in now. Three queries at most."""
    token_ids = [text for text in _after(TOKEN, credentials) if text.isdecimal()]
    tokens = Token.valid().filter(pk__in=_as_one_value(token_ids, "bigint")).values_list("pk", flat=True)
    return {*map(of_token, tokens), *map(of_session, _valid_session_keys(_after(SESSION, credentials)))}


def _after(prefix: str, credentials: Collection[str]) -> list[str]:
    return [credential.removeprefix(prefix) for credential in credentials if credential.startswith(prefix)]


def _valid_session_keys(keys: list[str]) -> Iterator[str]:
    rows = Session.objects.filter(pk__in=_as_one_value(keys, "text"), expire_date__gt=timezone.now())
    claims = {key: _claim(data) for key, data in rows.values_list("pk", "session_data")}
    user_ids = list({user_id for user_id, _ in claims.values() if user_id})
    users = User.objects.filter(pk__in=_as_one_value(user_ids, "bigint"), is_active=True)
    if settings.AGENTSITE_REQUIRE_TWO_FACTOR:
        users = users.filter(pk__in=second_factors().values("user"))
    current = {(str(pk), _auth_hash(password)) for pk, password in users.values_list("pk", "password")}
    return (key for key, claim in claims.items() if claim in current)


# The tick asks about every open tab every two seconds; without these three, that would be most of its work.


def _as_one_value(keys: list[str], sql_type: str) -> RawSQL | list[str]:
    """For an `in` lookup, which would compile each key of a plain list by itself."""
    if not keys:
        return keys
    rows = "json_each(%s)" if connection.vendor == "sqlite" else "json_array_elements_text(%s::json)"
    return RawSQL(f"SELECT CAST(value AS {sql_type}) FROM {rows}", [json.dumps(keys)])


@lru_cache(maxsize=16384)
def _claim(session_data: str) -> tuple[str, str]:
    """Whom a session signed in, and with which password."""
    session = SessionStore().decode(session_data)
    return session.get(SESSION_KEY, ""), session.get(HASH_SESSION_KEY, "")


@lru_cache(maxsize=16384)
def _auth_hash(password: str) -> str:
    return User(password=password).get_session_auth_hash()
