"""A loopback server that plays back replies, and a reader of what a model made of them."""

import asyncio
import socket
import struct
from dataclasses import dataclass, field

from aiohttp import web

from sessions_core.model import Delta, Finish, Loss, ModelError, Notice, Request, UserSays

KEY = "sk-secret/0123456789"
HELLO = Request("Be brief.", [UserSays("Hello")])
HANG, DROP, RESET = object(), object(), object()


def refusal(status, message="no", retry_after="0", **fields):
    body = {"error": {"message": message, **fields}}
    return web.json_response(body, status=status, headers={"Retry-After": retry_after})


class Mock:
    """A reply is a response, or a list of a stream's pieces: text, `HANG`, `DROP`, `RESET` or a barrier."""

    def __init__(self, wire):
        self.wire = wire
        self.replies, self.bodies, self.requests = [], [], []
        self.lookups, self.lookup_replies = [], []
        self.other_paths_status = 404
        self.abandoned = asyncio.Event()

    async def handle(self, request):
        if request.method == "GET":
            if KEY not in request.headers.get(self.wire.key_header, ""):
                return refusal(401)
            if "/api/" in request.path or request.path.endswith("/props"):
                return refusal(self.other_paths_status)
            self.lookups.append(request)
            return self.lookup_replies.pop(0) if self.lookup_replies else web.json_response(self.wire.facts())
        self.requests.append(request)
        self.bodies.append(await request.json())
        reply = self.replies.pop(0)
        if isinstance(reply, web.Response):
            return reply
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        try:
            for piece in reply:
                if piece is HANG:
                    await asyncio.Future()
                elif piece is DROP:
                    request.transport.close()
                elif piece is RESET:
                    connection = request.transport.get_extra_info("socket")
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    request.transport.abort()
                elif isinstance(piece, asyncio.Barrier):
                    await piece.wait()
                else:
                    await response.prepare(request)
                    await response.write(piece.encode())
        except asyncio.CancelledError:
            self.abandoned.set()
            raise
        return response


@dataclass
class Heard:
    text: str = ""
    reasoning: str = ""
    notices: list = field(default_factory=list)
    losses: list = field(default_factory=list)
    finish: Finish | None = None
    error: ModelError | None = None


async def hear(model, request=HELLO):
    heard = Heard()
    try:
        async for chunk in model.stream(request):
            assert heard.finish is None
            match chunk:
                case Delta(kind, text):
                    assert text.encode()
                    setattr(heard, kind, getattr(heard, kind) + text)
                case Notice(text):
                    heard.notices.append(text)
                case Loss(text):
                    heard.losses.append(text)
                case Finish():
                    heard.finish = chunk
    except ModelError as error:
        heard.error = error
    assert (heard.finish is None) != (heard.error is None)
    return heard
