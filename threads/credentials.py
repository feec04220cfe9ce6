"""Signs a connection in. A credential names what did so, so that a long-lived one can be checked again."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest
from django.utils.module_loading import import_string

from threads.conf import conf

SESSION = "session:"
BEARER = "bearer:"


@dataclass(frozen=True)
class SignedIn:
    """What the function in `AGENTSITE_TOKEN_SIGN_IN` gives for a good token."""

    user: AbstractBaseUser
    read_only: bool = False
    credential: str = ""
    """Only for a project with a `THREADS_CREDENTIAL_CHECK` of its own, which is then asked about it."""


def of_session(session_key: str | None) -> str:
    return f"{SESSION}{session_key}"


def bearer_secret(header: str) -> str | None:
    """The token in an Authorization header. One that the project doesn't take may be a proxy's own."""
    scheme, _space, secret = header.strip().partition(" ")
    return secret.strip() if conf.AGENTSITE_TOKEN_SIGN_IN and scheme.lower() == "bearer" else None


def by_token(secret: str) -> SignedIn | None:
    found: SignedIn | None = import_string(conf.AGENTSITE_TOKEN_SIGN_IN)(secret)
    if found is None or not found.user.is_active:
        return None
    return replace(found, credential=found.credential or f"{BEARER}{secret}")


def by_session(session_key: str | None) -> SignedIn | None:
    request: Any = HttpRequest()
    request.session = _SessionCopy(import_module(settings.SESSION_ENGINE).SessionStore(session_key).items())
    user = get_user(request)
    if not isinstance(user, AbstractBaseUser) or not user.is_active or objection_to_session(user):
        return None
    return SignedIn(user, credential=of_session(session_key))


def objection_to_session(user: AbstractBaseUser) -> str | None:
    """Why the project doesn't take this user's session yet. Its middleware never sees a socket."""
    return import_string(conf.THREADS_SESSION_CHECK)(user) if conf.THREADS_SESSION_CHECK else None


def still_valid(credentials: Collection[str]) -> set[str]:
    """Those of `credentials` that would sign their holder in now, with any session engine and backend."""
    return set(filter(_signs_in, credentials))


def _signs_in(credential: str) -> bool:
    if credential.startswith(SESSION):
        return by_session(credential.removeprefix(SESSION)) is not None
    return credential.startswith(BEARER) and by_token(credential.removeprefix(BEARER)) is not None


class _SessionCopy(dict[str, Any]):
    """`get_user` may give a session a new key. Here no response would tell that key to the browser."""

    def cycle_key(self) -> None:
        pass

    def flush(self) -> None:
        pass
