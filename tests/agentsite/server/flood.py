"""Runs the server around an application that sends as fast as it is allowed to: `flood.py PATIENCE`."""

import json
import socket
import sys

import django

PIECES, PIECE = 1000, "x" * 65536
# The last is longer than a frame that a client may send, which Autobahn would refuse to write too.
MIXED = ["één", b"two", "three", b"four", "x" * 5 * 2**20]


class Flood:
    """Streams `PIECES` pieces on any path but /progress, which tells how far each path has come.

    A socket on /mixed gets `MIXED`, and a POST gets the sizes of the messages that its body came in.
    """

    def __init__(self):
        self.progress = {}

    async def start(self):
        pass

    async def drain(self):
        pass

    async def __call__(self, scope, receive, send):
        if scope["path"] == "/mixed":
            await self.send_mixed(receive, send)
        elif scope.get("method") == "POST":
            await self.report_sizes(receive, send)
        else:
            await self.stream(scope, receive, send)

    async def send_mixed(self, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        for data in MIXED:
            await send({"type": "websocket.send", "text" if isinstance(data, str) else "bytes": data})
        await receive()

    async def report_sizes(self, receive, send):
        messages = [await receive()]
        while messages[-1]["more_body"]:
            messages.append(await receive())
        sizes = [len(message["body"]) for message in messages]
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": json.dumps(sizes).encode()})

    async def stream(self, scope, receive, send):
        await receive()
        if scope["type"] == "websocket":
            await send({"type": "websocket.accept"})
            piece, end = {"type": "websocket.send", "text": PIECE}, None
        else:
            await send({"type": "http.response.start", "status": 200})
            end = {"type": "http.response.body"}
            piece = end | {"body": PIECE.encode(), "more_body": True}
        if scope["path"] == "/progress":
            await send(end | {"body": json.dumps(self.progress).encode()})
            return
        # Nothing but `send` yields here, so /progress is answered mid-way only if `send` waits.
        for count in range(1, PIECES + 1):
            await send(piece)
            self.progress[scope["path"]] = count
        # A socket is left for its reader to close, since a close from here gives it one second to finish.
        await (send(end) if end else receive())


if __name__ == "__main__":
    django.setup()
    from agentsite.server import daphne_server, request_bodies

    request_bodies._is_signed_in = lambda authorization, cookie: True
    daphne_server.BLOCKED_SECONDS = float(sys.argv[1])
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    daphne_server.Server(Flood(), listener, on_ready=lambda: print(port, flush=True)).run()
