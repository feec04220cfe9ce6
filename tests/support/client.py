"""A small client for a running site's REST API and socket."""

import http.client
import json
import time
from dataclasses import dataclass

from websockets.sync.client import connect

PATIENCE = 20


def wait_for(condition, what, seconds=PATIENCE):
    """Polls for something that another process does, and returns the condition's value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.025)
    return value


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


def fetch(port, path, method="GET", body=None, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())
    finally:
        connection.close()


class Client:
    """One user. `get`, `post`, `patch` and `delete` insist on success and return the JSON."""

    def __init__(self, port, username, password, token):
        self.port, self.username, self.password, self.token = port, username, password, token
        self.headers = {"Authorization": f"Bearer {token}"}

    def request(self, method, path, body=None):
        headers = self.headers | {"Content-Type": "application/json"}
        return fetch(
            self.port, f"/api/v1/{path}", method, None if body is None else json.dumps(body), headers
        )

    def get(self, path):
        return self._succeed("GET", path, None)

    def post(self, path, **body):
        return self._succeed("POST", path, body)

    def patch(self, path, **body):
        return self._succeed("PATCH", path, body)

    def delete(self, path):
        return self._succeed("DELETE", path, None)

    def new_thread(self, **fields):
        return self.post("threads/", **fields)["id"]

    def prompt(self, thread, text, **fields):
        return self.post(f"threads/{thread}/messages/", text=text, **fields)

    def messages(self, thread):
        return self.get(f"threads/{thread}/messages/")["results"]

    def wait_idle(self, thread):
        """Waits until no turn runs or is queued, and returns the messages."""
        wait_for(lambda: self.get(f"threads/{thread}/")["status"] == "idle", "the thread to be idle")
        return self.messages(thread)

    def socket(self, **options):
        url = f"ws://127.0.0.1:{self.port}/ws/"
        return connect(url, additional_headers=self.headers, proxy=None, max_size=None, **options)

    def _succeed(self, method, path, body):
        response = self.request(method, path, body)
        assert response.status < 300, f"{method} {path}: {response.status} {response.text}"
        return response.json() if response.body else None


def next_frame(socket, kind):
    """Reads up to the next frame of this type."""
    while (frame := json.loads(socket.recv(PATIENCE)))["type"] != kind:
        pass
    return frame
