"""One attempt at a delivery: a signed POST, to an address that is checked as its socket is made."""

import asyncio
import socket
from concurrent.futures import Executor

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from threads.conf import conf
from threads.models.secrets import KeyChanged
from threads.webhooks.addresses import may_reach
from threads.webhooks.deliveries import Result
from threads.webhooks.models import Delivery

ATTEMPT_SECONDS = 15.0
NOT_PUBLIC = "The address is not public. The operator can allow it in AGENTSITE_WEBHOOK_NETWORKS."


class Resolver(AbstractResolver):
    """Looks names up apart from the loop's own threads, which slow name servers would use up."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await asyncio.get_running_loop().run_in_executor(
            self._executor, socket.getaddrinfo, host, port, family, socket.SOCK_STREAM
        )
        numeric = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(
                hostname=host, host=str(address[0]), port=port, family=kind, proto=protocol, flags=numeric
            )
            for kind, _type, protocol, _name, address in found
        ]

    async def close(self) -> None:
        """The executor is its owner's to close."""


class Guard:
    """Makes an attempt's sockets. No look-up comes between its check and the connection."""

    def __init__(self) -> None:
        self.admitted = self.refused = False

    def __call__(self, target: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _name, address = target
        if not may_reach(str(address[0]), conf.AGENTSITE_WEBHOOK_NETWORKS):
            self.refused = True
            raise PermissionError(NOT_PUBLIC)
        self.admitted = True
        return socket.socket(family, kind, protocol)


async def post(delivery: Delivery, resolver: AbstractResolver) -> Result:
    """Only the status is kept. The answer's body is never read, so its size doesn't matter."""
    guard = Guard()
    try:
        headers = _headers(delivery)
        connector = aiohttp.TCPConnector(resolver=resolver, socket_factory=guard)
        async with (
            asyncio.timeout(ATTEMPT_SECONDS),
            aiohttp.ClientSession(connector=connector, auto_decompress=False) as session,
            session.post(
                delivery.webhook.url, data=delivery.body.encode(), headers=headers, allow_redirects=False
            ) as response,
        ):
            return Result(response.status)
    except KeyChanged:
        return Result(error="The secret was stored under another secret key. Make the webhook again.")
    except (aiohttp.ClientError, OSError, ValueError) as fault:
        return Result(error=NOT_PUBLIC if guard.refused and not guard.admitted else _describe(fault))


def _headers(delivery: Delivery) -> dict[str, str]:
    name, now = str(delivery.id), timezone.now().replace(microsecond=0)
    return {
        "content-type": "application/json",
        "user-agent": "agentsite",
        "webhook-id": name,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(delivery.webhook.secret.reveal()).sign(name, now, delivery.body),
    }


def _describe(fault: Exception) -> str:
    """In our own words: the fault's may quote whatever answered."""
    match fault:
        case TimeoutError():
            return f"No answer came within {ATTEMPT_SECONDS:g} seconds."
        case aiohttp.ClientConnectorDNSError():
            return "The host's name was not found."
        case aiohttp.ClientSSLError():
            return "TLS failed. Check the receiver's certificate."
        case aiohttp.ClientConnectorError():
            return "The connection could not be made."
        case ValueError():
            return "The URL is not valid."
        case _:
            return "The receiver gave no valid HTTP answer."
