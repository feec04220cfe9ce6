"""The outermost ASGI application: health, the public address, and which way a connection goes."""

from urllib.parse import urlsplit

from django.conf import settings

from agentsite.accounts.sockets import refuse
from agentsite.server.asgi_types import Application, Receive, Scope, Send
from threads import runtime


class RootApplication:
    def __init__(self, http: Application, socket: Application) -> None:
        self.http = http
        self.socket = socket
        self.draining = False
        self._started = False
        self._root = settings.FORCE_SCRIPT_NAME or ""
        self._https_host = urlsplit(settings.AGENTSITE_URL).netloc if settings.SESSION_COOKIE_SECURE else None

    async def start(self) -> None:
        if not self._started and not self.draining:
            await runtime.start()
            self._started = True

    async def drain(self) -> None:
        """Reports unhealthy, and returns once every running turn has ended or been handed over."""
        self.draining = True
        await runtime.stop(settings.AGENTSITE_DRAIN_SECONDS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(receive, send)
            return
        await self.start()
        scope, route = self._at_public_address(scope)
        if scope["type"] == "websocket":
            await (self.socket if route == "/ws/" else refuse)(scope, receive, send)
        elif route == "/healthz":
            await self._report_health(send)
        else:
            await self.http(scope, receive, send)

    def _at_public_address(self, scope: Scope) -> tuple[Scope, str]:
        """The scope as the browser meant it, and its path below the site's root.

        A proxy may strip the sub-path or keep it, and need not say that it ended TLS.
        """
        path = scope["path"]
        below_root = path == self._root or path.startswith(f"{self._root}/")
        route = path.removeprefix(self._root) if below_root else path
        scope = {**scope, "root_path": self._root, "path": self._root + (route or "/")}
        if self._https_host and scope["type"] == "http":
            headers = dict(scope["headers"])
            if headers.get(b"host", b"").decode("latin-1") == self._https_host:
                scope["scheme"] = "https"
        return scope, route

    async def _report_health(self, send: Send) -> None:
        status, body = (503, b"draining\n") if self.draining else (200, b"ok\n")
        headers = [(b"content-type", b"text/plain"), (b"cache-control", b"no-store")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        """For ASGI servers that have one. Daphne doesn't; `daphne_server` makes the same two calls."""
        await receive()
        await self.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await self.drain()
        await send({"type": "lifespan.shutdown.complete"})
