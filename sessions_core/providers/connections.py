"""Imports each SDK when it is first needed, and shares one connection pool among its models."""

import asyncio
import threading
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from sessions_core.late_imports import import_alone, loading_alone
from sessions_core.model import ModelError
from sessions_core.providers.dialect import Dialect
from sessions_core.providers.spec import ModelSpec

if TYPE_CHECKING:
    import httpx2


class Connections:
    def __init__(self, connect_seconds: float, silence_seconds: float, *, use_proxies: bool = True) -> None:
        self._connect_seconds = connect_seconds
        self._silence_seconds = silence_seconds
        self._use_proxies = use_proxies
        self._pools: dict[str, httpx2.AsyncClient] = {}
        self._lock = threading.Lock()

    async def dialect(self, spec: ModelSpec) -> Dialect:
        _check(spec)
        return await asyncio.to_thread(self._build, spec)

    def pool(self, spec: ModelSpec) -> "httpx2.AsyncClient":
        """The one that the spec's dialect uses, once that is made."""
        return self._pools[spec.api]

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].aclose()

    def _build(self, spec: ModelSpec) -> Dialect:
        """Importing an SDK and loading the certificates take seconds, so this runs in a thread."""
        with self._lock:
            module = import_alone(f"sessions_core.providers.dialects.{spec.api}")
            if spec.api not in self._pools:
                with loading_alone():  # A pool imports its transport.
                    self._pools[spec.api] = module.open_pool(**self._pool_options())
            dialect: Dialect = module.connect(spec, self._pools[spec.api])
            return dialect

    def _pool_options(self) -> dict[str, Any]:
        import httpx2

        connect = self._connect_seconds
        return {
            "timeout": httpx2.Timeout(self._silence_seconds, connect=connect, pool=connect),
            # The aiohttp transport reads "no limit" as 100.
            "limits": httpx2.Limits(max_connections=1_000_000, max_keepalive_connections=100),
            # A redirect would carry the key to another host.
            "follow_redirects": False,
            "trust_env": self._use_proxies,
            "event_hooks": {"request": [_drop_password]},
        }


async def _drop_password(request: "httpx2.Request") -> None:
    """A password in the base URL is in a header by now. aiohttp refuses both, and logs would show it."""
    if request.url.userinfo:
        request.url = request.url.copy_with(userinfo=b"")


def _check(spec: ModelSpec) -> None:
    if not spec.api_key and not spec.base_url:
        raise ModelError("model_key", f"{spec} needs a key. Set {spec.key_hint}.")
    if not (spec.api_key.isascii() and spec.api_key.isprintable()):
        raise ModelError("model_key", f"The key has a character that no key has. Check {spec.key_hint}.")
    if spec.base_url and not _is_web_address(spec.base_url):
        raise ModelError(
            "model_unreachable",
            f"{spec.url_hint} is no web address. It should look like http://localhost:11434/v1.",
        )


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
