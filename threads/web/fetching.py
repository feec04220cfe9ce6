"""GET requests within a size and a time. A failure is told in our own words, never in the server's."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urljoin

import aiohttp
from yarl import URL

from sessions_core.outbound.addresses import Network
from sessions_core.outbound.guard import Guard, Resolver
from sessions_core.tools import ToolError
from threads.conf import conf
from threads.web.addresses import canonical

SECONDS = 30.0
MEGABYTES = 20
MOST_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
HEADER_BYTES = 2**16
"""Real sites send security policies that are longer than aiohttp's own limit."""
HEADERS = {
    "user-agent": "Mozilla/5.0 (compatible; agentsite)",
    "accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "accept-encoding": "gzip, deflate",
}
NOT_PUBLIC = "The address is not public. The operator can allow it in AGENTSITE_WEB_NETWORKS."

resolver = Resolver(ThreadPoolExecutor(64, "agentsite-web-lookup"))


@dataclass(frozen=True, slots=True)
class Reply:
    address: str
    status: int
    location: str = ""
    media_type: str = ""
    charset: str = ""
    body: bytes = b""
    """Only a success has one."""

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def status_line(self) -> str:
        with suppress(ValueError):
            return f"{self.status} {HTTPStatus(self.status).phrase}"
        return str(self.status)


async def fetch_page(address: str) -> Reply:
    """Follows redirects, each under a guard of its own, within one time limit."""
    deadline = asyncio.get_running_loop().time() + SECONDS
    for redirects in range(MOST_REDIRECTS + 1):
        try:
            reply = await get(address, conf.AGENTSITE_WEB_NETWORKS, deadline=deadline)
        except ToolError as error:
            if redirects:
                raise ToolError(f"The page redirects to {address}. {error}") from None
            raise
        if reply.succeeded:
            return reply
        if reply.status not in REDIRECTS or not reply.location:
            raise ToolError(f"The site answered {reply.status_line}.{_advice(reply.status)}")
        try:
            address = canonical(urljoin(address, reply.location))
        except ValueError:
            raise ToolError("The page redirects to something that is no web address.") from None
    raise ToolError(f"The page redirects more than {MOST_REDIRECTS} times. It may need cookies.")


async def get(
    address: str,
    allowed: Sequence[Network],
    headers: Mapping[str, str] | None = None,
    deadline: float | None = None,
) -> Reply:
    """One request. The address is sent as it is spelled."""
    guard = Guard(allowed)
    try:
        async with (
            asyncio.timeout_at(deadline) if deadline else asyncio.timeout(SECONDS),
            guard.session(resolver) as session,
            session.get(
                URL(address, encoded=True),
                headers={**HEADERS, **(headers or {})},
                allow_redirects=False,
                max_field_size=HEADER_BYTES,
            ) as response,
        ):
            if response.status >= 300:
                return Reply(address, response.status, response.headers.get("location", ""))
            body = await _body(response)
            return Reply(address, response.status, "", response.content_type, response.charset or "", body)
    except (aiohttp.ClientError, OSError, ValueError) as fault:
        raise ToolError(NOT_PUBLIC if guard.blocked else _describe(fault)) from None


async def _body(response: aiohttp.ClientResponse) -> bytes:
    """The blocks come decompressed, so the limit holds for that size too."""
    body, most = bytearray(), MEGABYTES * 2**20
    too_large = ToolError(f"What it sends is larger than {MEGABYTES} MB, which is the limit.")
    if (response.content_length or 0) > most:
        raise too_large
    async for block in response.content.iter_chunked(2**16):
        body += block
        if len(body) > most:
            raise too_large
    return bytes(body)


def _advice(status: int) -> str:
    return " It may need a sign-in, or turn programs away." if status in (401, 403) else ""


def _describe(fault: Exception) -> str:
    match fault:
        case TimeoutError():
            return f"No whole answer came within {SECONDS:g} seconds."
        case aiohttp.ClientConnectorDNSError():
            return "The host's name was not found."
        case aiohttp.ClientSSLError():
            return "TLS failed. The site's certificate may be invalid."
        case aiohttp.ClientConnectorError():
            return "The connection could not be made."
        case aiohttp.ClientPayloadError():
            return "The answer broke off, or was damaged."
        case ValueError():
            return "The address is not valid."
        case _:
            return "The site gave no valid HTTP answer."
