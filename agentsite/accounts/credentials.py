"""A credential names what signed a connection in, so that a long-lived one can be checked again."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.utils import timezone

from agentsite.accounts.models import Token, User

TOKEN = "token:"
SESSION = "session:"


def of_token(token_id: int) -> str:
    return f"{TOKEN}{token_id}"


def of_session(session_key: str | None) -> str:
    return f"{SESSION}{session_key}"


def still_valid(credentials: Collection[str]) -> set[str]:
    """Those of `credentials` that would sign their holder in now. Three queries at most."""
    token_ids = [text for text in _after(TOKEN, credentials) if text.isdecimal()]
    tokens = Token.valid().filter(pk__in=token_ids).values_list("pk", flat=True)
    return {*map(of_token, tokens), *map(of_session, _valid_session_keys(_after(SESSION, credentials)))}


def _after(prefix: str, credentials: Collection[str]) -> list[str]:
    return [credential.removeprefix(prefix) for credential in credentials if credential.startswith(prefix)]


def _valid_session_keys(keys: list[str]) -> Iterator[str]:
    rows = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    claims = {key: _claim(data) for key, data in rows.values_list("pk", "session_data")}
    users = User.objects.filter(pk__in={user_id for user_id, _ in claims.values() if user_id}, is_active=True)
    current = {(str(pk), _auth_hash(password)) for pk, password in users.values_list("pk", "password")}
    return (key for key, claim in claims.items() if claim in current)


# The tick asks about the same sessions every two seconds; these two would be most of its work.


@lru_cache(maxsize=16384)
def _claim(session_data: str) -> tuple[str, str]:
    """Whom a session signed in, and with which password."""
    session = SessionStore().decode(session_data)
    return session.get(SESSION_KEY, ""), session.get(HASH_SESSION_KEY, "")


@lru_cache(maxsize=16384)
def _auth_hash(password: str) -> str:
    return User(password=password).get_session_auth_hash()
