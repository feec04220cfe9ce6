"""The site's REST API. Whatever goes wrong is an error that an editor can show as it is."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar

import aiohttp
from acp import RequestError

from agentsite.editor.content import File

T = TypeVar("T")

REQUEST_SECONDS = 120
PATIENCE_SECONDS = 120
"""How long a write is repeated while the site is away."""

INTERNAL_ERROR = -32603
CODE_BY_STATUS = {400: -32602, 401: -32000, 404: -32002, 413: -32602}


class Refused(RequestError):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(CODE_BY_STATUS.get(status, INTERNAL_ERROR), detail)
        self.status = status


class Away(RequestError):
    """The same request may work in a moment. It may also have taken effect."""

    def __init__(self, url: str, cause: object) -> None:
        super().__init__(INTERNAL_ERROR, f"{url} can’t be reached: {cause}")


def pauses() -> Iterator[float]:
    seconds = 0.2
    while True:
        yield random.uniform(seconds / 2, seconds)
        seconds = min(seconds * 2, 5)


async def patiently(request: Callable[[], Awaitable[T]]) -> T:
    """Only for a request that is safe to repeat."""
    give_up, waits = time.monotonic() + PATIENCE_SECONDS, pauses()
    while True:
        try:
            return await request()
        except Away:
            if time.monotonic() > give_up:
                raise
        await asyncio.sleep(next(waits))


class Rest:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self._token = token
        self._http = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=REQUEST_SECONDS, sock_connect=10),
            cookie_jar=aiohttp.DummyCookieJar(),
            middlewares=[self._sign],
        )

    async def close(self) -> None:
        await self._http.close()

    async def get(self, path: str, **query: str | int) -> Any:
        return await self._request("GET", path, params=query)

    async def post(self, path: str, **body: object) -> Any:
        return await self._request("POST", path, json=body)

    async def patch(self, path: str, **body: object) -> Any:
        return await self._request("PATCH", path, json=body)

    async def delete(self, path: str) -> None:
        await self._request("DELETE", path)

    async def upload(self, path: str, file: File) -> Any:
        form = aiohttp.FormData(quote_fields=False)
        form.add_field("file", file.data, filename=file.name)
        return await self._request("POST", path, data=form)

    async def socket(self) -> aiohttp.ClientWebSocketResponse:
        try:
            return await self._http.ws_connect(f"{self.url}ws/", heartbeat=20, max_msg_size=0)
        except aiohttp.WSServerHandshakeError as error:
            # A refused handshake gives no reason. If it is the token, this raises it.
            await self.get("agents/")
            raise Away(self.url, f"its WebSocket answers {error.status}.") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Away(self.url, str(error) or "no answer in time.") from None

    async def _request(self, method: str, path: str, **options: Any) -> Any:
        try:
            async with self._http.request(method, f"{self.url}api/v1/{path}", **options) as response:
                status, is_json = response.status, response.content_type == "application/json"
                body = await response.json() if is_json else None
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise Away(self.url, str(error) or "no answer in time.") from None
        if status == 204 or (status < 300 and is_json):
            return body
        detail = body.get("detail") if isinstance(body, dict) else None
        if status in (502, 503, 504):
            raise Away(self.url, detail or f"it answers {status}.")
        if status == 401:
            raise Refused(401, f"{self.url} doesn’t accept AGENTSITE_TOKEN: it is wrong, expired or revoked.")
        raise Refused(status, detail or f"{self.url} answers {status}, and not as agentsite’s API does.")

    async def _sign(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """Every request passes here, the socket's too, so the token goes to no address but the site's."""
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise Refused(401, f"Set AGENTSITE_TOKEN to an API token from your settings at {self.url}")
        request.headers["Authorization"] = f"Bearer {self._token}"
        response = await send(request)
        if 300 <= response.status < 400:
            response.close()
            target = response.headers.get("Location")
            raise Refused(response.status, f"{self.url} redirects to {target}. Give --url the final address.")
        return response
