import contextlib
import http.client

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

from tests.agentsite.server import flood
from tests.support.client import fetch, wait_for

EVERYTHING = flood.PIECES * len(flood.PIECE)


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
