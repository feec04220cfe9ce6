import asyncio
import socket

import pytest
import standardwebhooks

from sessions_core.outbound.guard import Resolver
from tests.support.live import unannounced
from tests.support.receiver import receiver  # noqa: F401
from tests.support.stored import answering, converse
from threads.models.secrets import Secret
from threads.webhooks import posting
from threads.webhooks.actions import create_webhook
from threads.webhooks.deliveries import Result, redeliver
from threads.webhooks.models import Delivery, Webhook
from threads.webhooks.sender import WebhookSender

# ruff: noqa: F811


class StandInResolver:
    """Gives every name the receiver's address, and asks no name server."""

    async def resolve(self, host, port, family):
        address = {"host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [{"hostname": host, **address}]


async def post(url, secret=None):
    webhook = Webhook(url=url, secret=secret or Secret.of("whsec_c2VjcmV0"))
    return await posting.post(Delivery(webhook=webhook, body="{}"), StandInResolver())


def sender_of(live):
    return next(chore for chore in live.runtime.chores if isinstance(chore, WebhookSender))


@pytest.fixture
async def woken(live):
    """The sender runs, but only when it is woken."""
    sender = sender_of(live)
    sender.seconds = 3600
    running = asyncio.create_task(sender.run())
    yield sender
    running.cancel()


async def tick(live):
    await sender_of(live).step()
    await sender_of(live).sending.wait()


async def test_a_finished_turn_is_sent_signed_without_waiting_for_a_tick(
    live, woken, receiver, owner, thread
):
    webhook = await live.do(create_webhook, owner, receiver.url())
    call = await live.answering(await live.tab(owner, thread), thread, '北京 "😀"')
    call.answer("\n")
    _path, body, headers = await receiver.next()
    event = standardwebhooks.Webhook(webhook.secret.reveal()).verify(body, headers)
    assert (event["type"], event["data"]["thread"]) == ("turn.finished", thread)
    assert (event["data"]["reason"], event["data"]["message"]["text"]) == ("end_turn", '北京 "😀"\n')
    await woken.sending.wait()
    assert (await live.do(Delivery.objects.get, id=headers["webhook-id"])).status == "delivered"


async def test_the_tick_sends_what_no_commit_announced_and_a_repeat_is_the_same(
    live, receiver, owner, thread
):
    await live.do(create_webhook, owner, receiver.url("503"))
    with unannounced():
        await live.do(converse, thread, owner, 1)
    await tick(live)
    await live.do(redeliver, Delivery.objects.all())
    await tick(live)
    first, second = await receiver.next(), await receiver.next()
    assert (first[1], first[2]["webhook-id"]) == (second[1], second[2]["webhook-id"])


async def test_a_slow_receiver_delays_no_other(live, woken, receiver, owner, thread):
    for path in ("slow", "204"):
        await live.do(create_webhook, owner, receiver.url(path))
    with unannounced():
        await live.do(lambda: [answering(thread, owner).finish() for _ in range(3)])
    woken.wake()
    assert sorted([(await receiver.next())[0] for _ in range(4)]) == ["/204", "/204", "/204", "/slow"]
    receiver.released.set()
    assert [(await receiver.next())[0] for _ in range(2)] == ["/slow", "/slow"]


@pytest.mark.parametrize("host", ["127.0.0.1", "receiver.invalid"])
async def test_the_address_that_would_be_connected_to_is_checked(receiver, settings, host):
    assert await post(receiver.url(host=host)) == Result(204)
    settings.AGENTSITE_WEBHOOK_NETWORKS = []
    assert await post(receiver.url(host=host)) == Result(error=posting.NOT_PUBLIC)
    assert receiver.requests.qsize() == 1


async def test_the_real_resolver_gives_addresses_that_can_be_connected_to(receiver, monkeypatch):
    found = socket.getaddrinfo("127.0.0.1", receiver.server.port, type=socket.SOCK_STREAM)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args: found)
    webhook = Webhook(url=receiver.url(host="receiver.invalid"), secret=Secret.of("whsec_c2VjcmV0"))
    assert await posting.post(Delivery(webhook=webhook, body="{}"), Resolver(None)) == Result(204)


@pytest.mark.parametrize("status", [302, 307])
async def test_a_redirect_is_not_followed(receiver, status):
    assert await post(receiver.url(status)) == Result(status)
    assert receiver.requests.qsize() == 1


async def test_the_body_of_an_answer_is_not_waited_for(receiver):
    assert await post(receiver.url("endless")) == Result(200)


async def test_a_silent_receiver_is_given_up(receiver, monkeypatch):
    monkeypatch.setattr(posting, "ATTEMPT_SECONDS", 0.05)
    assert "No answer came" in (await post(receiver.url("slow"))).error


async def test_a_failure_names_its_cause(receiver):
    assert "TLS failed" in (await post(receiver.url().replace("http", "https"))).error
    assert "another secret key" in (await post(receiver.url(), Secret("foreign"))).error
    assert receiver.requests.empty()
