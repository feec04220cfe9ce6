import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from agentsite.accounts.models import Token, User
from tests.agentsite.accounts.steps import is_signed_in, sign_in, sign_in_and_confirm
from tests.support.live import Tab
from threads.actions.threads import create_thread
from threads.live import handshake
from threads.live.commands import COMMANDS
from threads.live.consumer import SIGNED_OUT
from threads.models import Thread

SETTINGS, DELETE = "/accounts/settings/", "/accounts/delete/"


def script(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_and_works_until_revoked(client, admin_client, ann):
    sign_in(client)
    page = client.post(SETTINGS, {"name": "<b>bot</b>", "days": 7, "scope": "write"}).text
    secret, token = re.search(r"ags_[\w-]{43}", page)[0], Token.objects.get()
    assert "&lt;b&gt;bot" in page
    assert "Never used" in page
    assert token.expires_at - token.created_at == pytest.approx(timedelta(days=7), abs=timedelta(hours=1))
    assert script(secret).post("/api/v1/threads/", {}, "application/json").status_code == 201
    page = client.get(SETTINGS).text
    assert "Last used" in page
    assert secret not in page + str(Token.objects.values())
    assert script(secret).get(SETTINGS).status_code == 302
    assert admin_client.post(f"/accounts/tokens/{token.pk}/revoke/").status_code == 404
    client.post(f"/accounts/tokens/{token.pk}/revoke/")
    assert not is_signed_in(script(secret))


def test_an_expired_token_is_refused(ann):
    assert not is_signed_in(script(Token.issue(ann, expires_at=timezone.now())))


def test_a_read_only_token_reads_and_nothing_else(ann):
    reader = script(Token.issue(ann, read_only=True))
    thread = f"/api/v1/threads/{create_thread(ann).thread_id}/"
    assert reader.get(thread).status_code == 200
    writes = [reader.patch(thread), reader.delete(thread), reader.post(f"{thread}messages/")]
    writes.append(reader.post("/v1/chat/completions", {}, "application/json"))
    assert [(write.status_code, "only read" in write.text) for write in writes] == [(403, True)] * 4


async def test_a_read_only_socket_watches_but_commands_nothing(live, ann):
    secret = await live.do(Token.issue, ann, read_only=True)
    live.tabs.append(
        tab := Tab(**vars(await live.do(handshake.sign_in, {"authorization": f"Bearer {secret}"})))
    )
    await tab.socket.connect()
    await tab.open(thread := await live.thread(ann))
    for kind in COMMANDS:
        assert (await tab.ask(kind, thread, text="Hi"))["code"] == "forbidden"
    assert (await live.look(thread, ann)).said == []


@pytest.mark.parametrize(
    "end",
    [lambda: User.objects.update(is_active=False), lambda: Token.objects.update(expires_at=timezone.now())],
    ids=["deactivated", "expired"],
)
async def test_the_next_tick_closes_the_socket(live, ann, end):
    tab = await live.tab(ann)
    await live.do(end)
    await live.runtime.tick.check_credentials()
    assert await tab.socket.receive_output() == {"type": "websocket.close", "code": SIGNED_OUT}


@pytest.mark.django_db(transaction=True)
def test_deleting_needs_a_fresh_password_and_the_username(client, ann):
    create_thread(ann)
    Token.issue(ann)
    client.force_login(ann)
    assert client.post(DELETE, {"confirmation": "ann"}).url.startswith("/accounts/reauthenticate/")
    sign_in_and_confirm(client := Client())
    assert "not your username" in client.post(DELETE, {"confirmation": "bob"}).text
    assert "is deleted" in client.post(DELETE, {"confirmation": "ann"}, follow=True).text
    assert [rows.count() for rows in (User.objects, Token.objects, Thread.objects.existing())] == [0, 0, 0]


def test_the_last_active_superuser_stays(client, ann):
    User.objects.update(is_staff=True, is_superuser=True)
    User.objects.create_superuser("owner", is_active=False)
    sign_in_and_confirm(client)
    assert "only superuser" in client.post(DELETE, {"confirmation": "ann"}).text
    User.objects.update(is_active=True)
    assert client.post(DELETE, {"confirmation": "ann"}).url == "/accounts/login/"
