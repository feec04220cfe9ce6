"""Viewers that stop reading or vanish, on a real server whose patience is cut short."""

import json
import socket
import sys
from contextlib import contextmanager

from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from tests.support.client import PATIENCE, next_frame, wait_for

IMPATIENT = """
import os, django
os.environ["DJANGO_SETTINGS_MODULE"] = "agentsite.settings"
django.setup()
from agentsite import __main__
from agentsite.server import daphne_server as server
from threads.live import sse
{}
__main__.main()
"""


def start(site, patch):
    site.command = (sys.executable, "-c", IMPATIENT.format(patch))
    return site.start().create_user(staff=True)


def refs(staff):
    return sum(session["refs"] for session in staff.get("sessions/")["results"])


@contextmanager
def link(user):
    with socket.socket() as raw:
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        raw.settimeout(PATIENCE)
        raw.connect(("127.0.0.1", user.port))
        yield raw


@contextmanager
def deaf_tab(user, thread):
    """Opens a thread, and from then on reads nothing and answers no ping."""
    protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{user.port}/ws/"))
    request = protocol.connect()
    request.headers.update(user.headers)
    protocol.send_request(request)
    with link(user) as raw:
        raw.sendall(b"".join(protocol.data_to_send()))
        while not protocol.events_received():
            protocol.receive_data(raw.recv(1))
        protocol.send_text(json.dumps({"type": "open", "thread": thread}).encode())
        raw.sendall(b"".join(protocol.data_to_send()))
        yield raw


@contextmanager
def deaf_stream(user, thread):
    head = f"GET /api/v1/threads/{thread}/events/ HTTP/1.1\r\nHost: localhost\r\n"
    with link(user) as raw:
        raw.sendall(f"{head}Authorization: Bearer {user.token}\r\n\r\n".encode())
        yield raw


def test_viewers_that_never_read_are_dropped_while_another_gets_every_token(own_site, model_server):
    ann = start(own_site, "server.BLOCKED_SECONDS, server.PING_INTERVAL = 1, 1000")
    thread, reply = ann.new_thread(title="Flooded"), model_server.expect("more than a buffer")
    with ann.socket() as tab, deaf_tab(ann, thread), deaf_stream(ann, thread):
        tab.send(json.dumps({"type": "open", "thread": thread}))
        ann.prompt(thread, "more than a buffer")
        reply.wait_asked()
        wait_for(lambda: refs(ann) == 4, "three viewers and the turn")
        # 8 MB, which is twice what Linux buffers for a connection.
        for _ in range(100):
            reply.send(piece := "😀" * 20_000)
            assert next_frame(tab, "message.delta")["text"] == piece
        wait_for(lambda: refs(ann) == 2, "the two deaf viewers to be dropped")
        reply.send("The end")
        assert next_frame(tab, "message.delta")["text"] == "The end"
    assert "Traceback" not in own_site.log


def test_heartbeats_drop_a_half_open_socket_and_keep_a_quiet_stream_alive(own_site):
    ann = start(own_site, "server.PING_INTERVAL, server.PING_TIMEOUT, sse.KEEPALIVE_SECONDS = 0.5, 2, 0.1")
    thread = ann.new_thread()
    with deaf_tab(ann, thread):
        wait_for(lambda: refs(ann) == 1, "the tab's lease")
        wait_for(lambda: refs(ann) == 0, "the tab to be dropped")
    with deaf_stream(ann, thread) as raw, raw.makefile("rb") as lines:
        assert b":\n" in lines
        assert refs(ann) == 1
    wait_for(lambda: refs(ann) == 0, "the stream's lease to be released")
    assert "Traceback" not in own_site.log
