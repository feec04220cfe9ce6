"""The outermost ASGI application: health, the public address, and which way a connection goes."""

import json
from urllib.parse import urlsplit

from django.conf import settings

from agentsite.server.static_files import with_static_files
from threads import disk
from threads.asgi import ThreadsApplication
from threads.asgi_types import Receive, Scope, Send
from threads.conf import conf
from threads.refusals import DiskFull
from threads.runtime import disk_shortage


class RootApplication:
    def __init__(self, threads: ThreadsApplication) -> None:
        self._threads = threads
        self._http = with_static_files(threads)
        self._root = settings.FORCE_SCRIPT_NAME or ""
        self._https_host = urlsplit(conf.AGENTSITE_URL).netloc if settings.SESSION_COOKIE_SECURE else None

    async def start(self) -> None:
        await self._threads.start()

    async def drain(self) -> None:
        """Reports unhealthy, and returns once every running turn has ended or been handed over."""
        await self._threads.drain()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._threads(scope, receive, send)
            return
        scope, route = self._at_public_address(scope)
        if scope["type"] == "websocket":
            await self._threads(scope, receive, send)
        elif route == "/healthz":
            await self._report_health(send)
        else:
            await self._serve(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Django puts a large body into a file before any view could answer."""
        try:
            await self._http(scope, receive, send)
        except OSError as error:
            if not disk.note(error):
                raise
            body = json.dumps({"code": DiskFull.code, "detail": DiskFull().detail}).encode()
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": DiskFull.status, "headers": headers})
            await send({"type": "http.response.body", "body": body})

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
        await self.start()
        trouble = b"draining\n" if self._threads.draining else b"disk full\n" if disk_shortage() else b""
        status, body = (503, trouble) if trouble else (200, b"ok\n")
        headers = [(b"content-type", b"text/plain"), (b"cache-control", b"no-store")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})
