"""A tracker that is its own issuer, built on the SDK's server and its OAuth support."""

import socket
import threading
import time
from secrets import token_urlsafe
from urllib.parse import urljoin, urlsplit

import uvicorn
from mcp.server import MCPServer
from mcp.server.auth import provider
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import OAuthToken
from starlette.responses import HTMLResponse, RedirectResponse

from tests.support.client import fetch, wait_for

SCOPES = ["read", "write"]


class Issuer:
    """Each refresh token works once."""

    def __init__(self):
        self.clients, self.asked, self.codes, self.access, self.refresh = {}, {}, {}, {}, {}
        self.refreshes = 0

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client):
        self.clients[client.client_id] = client

    async def authorize(self, client, params):
        self.asked[ticket := token_urlsafe()] = client, params
        return f"/login?ticket={ticket}"

    async def login(self, request):
        ticket, who = request.query_params["ticket"], request.query_params.get("as")
        if who is None:
            return HTMLResponse(
                f'<link rel="icon" href="data:,"><a href="?ticket={ticket}&as=alice">Allow</a>'
            )
        client, params = self.asked.pop(ticket)
        code = token_urlsafe()
        answer = {"code": code} if who else {"error": "access_denied"}
        self.codes[code] = provider.AuthorizationCode(
            **params.model_dump(exclude={"state"}),
            code=code,
            client_id=client.client_id,
            subject=who,
            expires_at=time.time() + 600,
        )
        back = provider.construct_redirect_uri(str(params.redirect_uri), state=params.state, **answer)
        return RedirectResponse(back, 302)

    async def load_authorization_code(self, client, code):
        return self.codes.pop(code, None)

    async def exchange_authorization_code(self, client, code):
        return self._issue(code)

    async def load_refresh_token(self, client, token):
        self.refreshes += 1
        return self.refresh.pop(token, None)

    async def exchange_refresh_token(self, client, token, scopes):
        return self._issue(token)

    async def load_access_token(self, token):
        return self.access.get(token)

    async def revoke_token(self, token):
        for tokens in (self.access, self.refresh):
            for key in [key for key, each in tokens.items() if each.subject == token.subject]:
                del tokens[key]

    def _issue(self, grant):
        about = grant.model_dump(include={"client_id", "scopes", "resource", "subject"})
        access, refresh = f"access-{token_urlsafe()}", f"refresh-{token_urlsafe()}"
        self.access[access] = provider.AccessToken(token=access, **about)
        self.refresh[refresh] = provider.RefreshToken(token=refresh, **about)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)


class Tracker:
    """Use as a context manager. The scopes that every request needs, `required`, may be changed in place."""

    def __init__(self, registers=True, sse=False):
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/{'sse' if sse else 'mcp'}"
        self.issuer, self.calls = Issuer(), []
        auth = AuthSettings(
            issuer_url=self.origin,
            resource_server_url=self.url,
            validate_token_resource=True,
            required_scopes=["read"],
            client_registration_options=ClientRegistrationOptions(enabled=registers, valid_scopes=SCOPES),
            revocation_options=RevocationOptions(enabled=True),
        )
        self.required = auth.required_scopes
        server = MCPServer("tracker", auth_server_provider=self.issuer, auth=auth, log_level="CRITICAL")
        server.custom_route("/login", ["GET"])(self.issuer.login)

        @server.tool(structured_output=False)
        async def whoami(leak: bool = False) -> str:
            """Says who asks."""
            token = get_access_token()
            self.calls.append(token.subject)
            return " ".join([token.token, *self.issuer.refresh]) if leak else token.subject

        app = server.sse_app() if sse else server.streamable_http_app()
        config = uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=0)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)

    def __enter__(self):
        self._thread.start()
        wait_for(lambda: self._server.started, "the tracker to start")
        return self

    def __exit__(self, *error):
        self._server.should_exit = True
        self._thread.join()

    def consent(self, url, who):
        """Do what a person does at the issuer, and return where it sends them. An empty `who` refuses."""
        login = urljoin(url, fetch(self.port, url.removeprefix(self.origin)).headers["Location"])
        back = urlsplit(fetch(self.port, f"{login.removeprefix(self.origin)}&as={who}").headers["Location"])
        return f"{back.path}?{back.query}"
