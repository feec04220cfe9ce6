"""Signs WebSockets in, or refuses their handshake."""

from collections.abc import Mapping

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from agentsite.accounts import credentials
from agentsite.accounts.authentication import bearer_secret
from agentsite.accounts.models import Token, User
from agentsite.server.asgi_types import Application, Receive, Scope, Send


class RequireSignIn:
    """Passes on only a signed-in handshake, with `user`, `credential` and `read_only` in its scope."""

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        signed_in = await database_sync_to_async(_sign_in)(headers)
        if signed_in is None:
            await refuse(scope, receive, send)
            return
        await self.application({**scope, **signed_in}, receive, send)


async def refuse(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})


def _sign_in(headers: Mapping[str, str]) -> Scope | None:
    secret = bearer_secret(headers.get("authorization", ""))
    if secret is not None:
        if (token := Token.find(secret)) is None:
            return None
        token.note_use()
        return {
            "user": token.user,
            "credential": credentials.of_token(token.pk),
            "read_only": token.read_only,
        }
    if not _comes_from_our_page(headers):
        return None
    request = HttpRequest()
    request.session = SessionStore(parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME))
    user = get_user(request)
    if not isinstance(user, User):
        return None
    return {
        "user": user,
        "credential": credentials.of_session(request.session.session_key),
        "read_only": False,
    }


def _comes_from_our_page(headers: Mapping[str, str]) -> bool:
    """Browsers send the cookie from other origins too, even from another port, so all of it must match."""
    origin, host = headers.get("origin"), headers.get("host", "")
    if origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    scheme = "https" if settings.SESSION_COOKIE_SECURE else "http"
    return origin == f"{scheme}://{host}" and validate_host(
        split_domain_port(host)[0], settings.ALLOWED_HOSTS
    )
