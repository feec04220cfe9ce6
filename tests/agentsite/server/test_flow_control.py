import contextlib
import http.client
import json
import os
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

from tests.agentsite.server import flood
from tests.support.client import fetch, wait_for

EVERYTHING = flood.PIECES * len(flood.PIECE)


@contextlib.contextmanager
def flooding(patience):
    command = [sys.executable, "-m", flood.__name__, str(patience)]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "agentsite.settings"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()


@pytest.fixture(scope="module")
def patient():
    with flooding(patience=100) as port:
        yield port


@pytest.fixture(scope="module")
def impatient():
    with flooding(patience=0.2) as port:
        yield port


@contextlib.contextmanager
def over_http(port):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", "/over_http")
        yield lambda: len(connection.getresponse().read())


@contextlib.contextmanager
def over_a_socket(port):
    with connect(f"ws://127.0.0.1:{port}/over_a_socket", proxy=None, max_queue=1) as socket:
        yield lambda: sum(len(socket.recv(30)) for _ in range(flood.PIECES))


def sent(port, viewer):
    return fetch(port, "/progress").json().get(f"/{viewer.__name__}")


@pytest.mark.parametrize("viewer", [over_http, over_a_socket])
def test_sending_waits_for_a_viewer_that_is_behind_and_loses_nothing(patient, viewer):
    with viewer(patient) as read_all:
        assert wait_for(lambda: sent(patient, viewer), "the first piece") < flood.PIECES / 2
        assert read_all() == EVERYTHING


@pytest.mark.parametrize("viewer", [over_http, over_a_socket])
def test_a_viewer_that_never_reads_is_dropped_and_its_sender_released(impatient, viewer):
    with viewer(impatient) as read_all:
        wait_for(lambda: sent(impatient, viewer) == flood.PIECES, "the sender to be released")
        with pytest.raises((ConnectionError, http.client.IncompleteRead, ConnectionClosedError)):
            read_all()


def test_frames_of_every_length_class_arrive_whole(site):
    with site.create_user().socket() as socket:

        def pong(padding):
            socket.send(json.dumps({"type": "ping", "ref": "x" * padding}))
            return socket.recv(30)

        bare = len(pong(0))
        for length in (125, 126, 2**16 - 1, 2**16):
            assert len(pong(length - bare)) == length
