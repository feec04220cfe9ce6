"""One person's OAuth with one MCP server. Importing it loads the SDK, so do that late, and off the loop."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

import httpx2
from django.utils.translation import gettext as _
from mcp.client import oauth

from sessions_core.tools import ToolError
from sessions_core.tools.mcp import Bearer, ServerSpec, Unauthorized
from threads.models.secrets import KEY_CHANGED, KeyChanged
from threads.tools.token_store import ServerChanged, TokenStore

T = TypeVar("T")

CLIENT_NAME = "agentsite"

# Loading the certificates for each request would be too slow for the event loop.
_http_client = partial(httpx2.AsyncClient, verify=httpx2.create_ssl_context())
# Its failures reach us as exceptions, and are scrubbed.
logging.getLogger("mcp.client.oauth").setLevel(logging.CRITICAL)


class SignInNeeded(Exception):
    """Nothing has run. The person has no tokens, or none that the server will take."""


class Account:
    """Whatever else goes wrong is a `ToolError`, whose text may be shown."""

    def __init__(self, store: TokenStore, callback_base: str = "") -> None:
        self._store, self._server, self._spec = store, store.server, store.server.spec()
        self._person = str(store.user_id)
        if self._spec.problem:
            raise ToolError(f"The MCP server “{self._server}” {self._spec.problem}")
        with self._explaining():
            settings = oauth.ServerSettings(
                client=self._client(),
                scopes=self._server.scopes.split() or None,
                redirect_uri=f"{callback_base}{{issuer_hash}}/" if callback_base else None,
            )
            self._app = oauth.OAuthApp(
                CLIENT_NAME,
                store=store,
                server_settings={self._spec.url: settings},
                http_client_factory=_http_client,
            )
            self._auth = self._app.auth(self._spec.url, user_id=self._person)

    async def begin(self, browser: str, lists_tools: bool) -> str:
        """Where to send the person."""
        sign_in = await self._store.read(self._store.sign_in)
        challenge = self._challenge(sign_in.challenge) if sign_in and sign_in.challenge else None
        with self._explaining():
            data = {"lists_tools": lists_tools}
            return (await self._auth.start_authorization(challenge, session_id=browser, data=data)).url

    async def finish(self, callback_url: str, browser: str) -> bool:
        """Whether the sign-in was begun in order to list the server's tools."""
        with self._explaining():
            result = await self._app.finish_authorization(
                callback_url, user_id=self._person, session_id=browser
            )
        return bool(result.data["lists_tools"]) and not result.repeated

    async def end(self) -> bool:
        """Delete the tokens. Whether their issuer has revoked them too."""
        with self._explaining():
            return await self._auth.delete_tokens()

    async def attempt(self, request: Callable[[ServerSpec], Awaitable[T]]) -> T:
        """Make a request as the person, and once more if a refreshed token may help."""
        sign_in = await self._store.read(self._store.sign_in)
        rejected = challenge = None
        with self._explaining():
            try:
                for _try in range(2):
                    token = await self._auth.get_access_token(rejected_token=rejected, challenge=challenge)
                    try:
                        return await request(await self._spec_with(token))
                    except Unauthorized as refusal:
                        rejected, challenge = token, self._challenge(refusal.challenge)
            except oauth.AuthorizationRequiredError:
                pass
            refused = sign_in.signed_in_at if sign_in else None
            await self._store.write(self._store.want, challenge and challenge.params, refused)
        raise SignInNeeded

    async def _spec_with(self, token: str) -> ServerSpec:
        others = [self._server.client_secret.reveal()]
        if tokens := await self._auth.get_tokens():
            others += [tokens.refresh_token or "", (tokens.client and tokens.client.client_secret) or ""]
        return replace(self._spec, bearer=Bearer(self._person, token, tuple(others)))

    def _client(self) -> oauth.RegisteredClient | None:
        server = self._server
        if not server.client_id:
            return None
        secret = server.client_secret.reveal() or None
        return oauth.RegisteredClient(issuer=server.issuer, client_id=server.client_id, client_secret=secret)

    def _challenge(self, params: dict[str, str]) -> oauth.Challenge:
        return oauth.Challenge(server_url=self._spec.url, params=params)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except KeyChanged:
            raise ToolError(f"The MCP server “{self._server}” {KEY_CHANGED}") from None
        except ServerChanged:
            raise ToolError(_("The MCP server “%s” has just been changed.") % self._server) from None
        except oauth.OAuthError as error:
            names = {"server": self._server, "reason": self._spec.scrub(_reason(error))[:1000]}
            raise ToolError(_("The sign-in to “%(server)s” failed. %(reason)s") % names) from None


def _reason(error: oauth.OAuthError) -> str:
    """The SDK's own words where they are no advice to a programmer. They never quote a token."""
    if isinstance(error, oauth.PreRegistrationRequiredError):
        advice = _(
            "An administrator must register this site with the issuer %(issuer)s, with the redirect URI "
            "%(redirect_uri)s, and then enter that issuer and the client ID in the admin."
        )
        return advice % {"issuer": error.issuer, "redirect_uri": error.redirect_uri}
    elsewhere = _("It has expired, or was begun in another browser or by someone else.")
    reasons = {
        "access_denied": _("Access was not granted."),
        "unknown_state": elsewhere,
        "wrong_session": elsewhere,
        "insecure_server_url": _("This site, the server and its issuer must all use HTTPS."),
        "issuer_not_listed": _("The server does not name the issuer that is set in the admin."),
    }
    return reasons.get(error.reason) or f"{str(error).partition('. ')[0]}."
