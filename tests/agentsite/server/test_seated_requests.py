import http.client
import json
from contextlib import ExitStack, closing
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosedError

from tests.support.client import PATIENCE, wait_for
from threads.runtime.request_seats import SEATS


def test_requests_that_wait_for_an_answer_hold_no_seat_and_get_the_middlewares_headers(site, model_server):
    ann, marker = site.create_user(), uuid4().hex
    thread, reply = ann.new_thread(title="Waits"), model_server.expect(marker).send("Done")
    body = json.dumps({"text": marker, "client_id": "once"})
    headers = ann.headers | {"Content-Type": "application/json"}
    with ExitStack() as links:
        waiting = [
            links.enter_context(closing(http.client.HTTPConnection("127.0.0.1", ann.port, timeout=PATIENCE)))
            for _ in range(SEATS + 1)
        ]
        for link in waiting:
            link.request("POST", f"/api/v1/threads/{thread}/messages/?wait=60", body, headers)
        wait_for(
            lambda: [message["text"] for message in ann.messages(thread)] == [marker, "Done"], "the text"
        )
        reply.finish()
        for response in (link.getresponse() for link in waiting):
            assert json.load(response)["text"] == "Done"
            assert response.headers["Content-Type"] == "application/json"
            assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_a_frame_over_the_limit_closes_the_socket_with_a_code_and_a_reason(site):
    with site.create_user().socket() as socket, pytest.raises(ConnectionClosedError) as closed:  # noqa: PT012
        socket.send("x" * (4 * 2**20 + 1))
        socket.recv(PATIENCE)
    assert closed.value.rcvd.code == 1009
    assert "limit of 4194304" in closed.value.rcvd.reason
