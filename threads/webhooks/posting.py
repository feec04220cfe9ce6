"""One attempt at a delivery: a signed POST, to an address that is checked as its socket is made."""

import asyncio

import aiohttp
from aiohttp.abc import AbstractResolver
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from sessions_core.outbound.guard import Guard
from threads.conf import conf
from threads.models.secrets import KeyChanged
from threads.webhooks.deliveries import Result
from threads.webhooks.models import Delivery

ATTEMPT_SECONDS = 15.0
NOT_PUBLIC = "The address is not public. The operator can allow it in AGENTSITE_WEBHOOK_NETWORKS."


async def post(delivery: Delivery, resolver: AbstractResolver) -> Result:
    """Only the status is kept. The answer's body is never read, so its size doesn't matter."""
    guard = Guard(conf.AGENTSITE_WEBHOOK_NETWORKS)
    try:
        headers = _headers(delivery)
        async with (
            asyncio.timeout(ATTEMPT_SECONDS),
            guard.session(resolver) as session,
            session.post(
                delivery.webhook.url,
                data=delivery.body.encode(),
                headers=headers,
                allow_redirects=False,
                auto_decompress=False,
            ) as response,
        ):
            return Result(response.status)
    except KeyChanged:
        return Result(error="The secret was stored under another secret key. Make the webhook again.")
    except (aiohttp.ClientError, OSError, ValueError) as fault:
        return Result(error=NOT_PUBLIC if guard.blocked else _describe(fault))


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
