"""Daphne, plus what it lacks: a start-up step, limits on bodies, back-pressure and a graceful end."""

import asyncio
import gc
import logging
import signal
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from agentsite.server.reactor import loop

# isort: split
from daphne import server as daphne
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol

from agentsite.server.application import RootApplication
from agentsite.server.flow_control import FlowControl
from agentsite.server.request_bodies import SizeLimitedRequest, SpooledBodyQueue
from agentsite.server.websocket_frames import text_frame
from threads.asgi_types import Message, Scope

logger = logging.getLogger(__name__)

MESSAGE_BYTES = 4 * 2**20
BLOCKED_SECONDS = 30
# Daphne looks every 2 s, so a half-open link is dropped within 15 + 2 + 12 s.
PING_INTERVAL, PING_TIMEOUT = 15, 12
CLOSING_SECONDS = 2
CLOSE_ANSWER_SECONDS = 5
"""A client answers a close only once it has sent the rest of its frame."""
SERVICE_RESTART = 1012
YOUNG_OBJECTS = 5_000
"""At Python's default, the tokens that wait for one commit would set off a collection."""


class _SizeLimitedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = SizeLimitedRequest
        return protocol


class Server(daphne.Server):  # type: ignore[misc]
    """Serves `application` on a socket that is already listening, until SIGTERM or SIGINT."""

    application: RootApplication

    def __init__(
        self, application: RootApplication, listener: socket.socket, on_ready: Callable[[], None]
    ) -> None:
        super().__init__(
            application,
            endpoints=["adopted"],
            signal_handlers=False,
            ready_callable=self._begin,
            ping_interval=PING_INTERVAL,
            ping_timeout=PING_TIMEOUT,
            websocket_timeout=-1,
            # After a restart, every tab comes back at once.
            websocket_handshake_timeout=20,
            websocket_max_message_size=MESSAGE_BYTES,
            websocket_max_frame_size=MESSAGE_BYTES,
            server_name="agentsite",
        )
        # Daphne insists on being given an endpoint, but would bind it itself.
        self.endpoints: list[str] = []
        self._listener = listener
        self._on_ready = on_ready

    def run(self) -> None:
        gc.set_threshold(YOUNG_OBJECTS)
        super().run()
        self._serving.result()

    # Start and end

    def _begin(self) -> None:
        # By default, Autobahn meets a frame over the limit by dropping the link without a code.
        self.ws_factory.setProtocolOptions(failByDrop=False, closeHandshakeTimeout=CLOSE_ANSWER_SECONDS)
        self._serving = loop.create_task(self._serve())

    async def _serve(self) -> None:
        told_to_stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, told_to_stop.set)
        try:
            await self.application.start()
            self._listener.setblocking(False)
            port = daphne.reactor.adoptStreamPort(
                self._listener.fileno(), self._listener.family, _SizeLimitedFactory(self)
            )
            self._listener.close()
            self._on_ready()
            await told_to_stop.wait()
            logger.info("Stopping once the running turns have ended or been handed over")
            await self.application.drain()
            port.stopListening()
            await self._close_connections()
        finally:
            daphne.reactor.callLater(0, self.stop)

    async def _close_connections(self) -> None:
        for protocol, details in list(self.connections.items()):
            if "disconnected" in details:
                continue
            if isinstance(protocol, WebSocketProtocol):
                if protocol.state == protocol.STATE_OPEN:
                    protocol.sendCloseFrame(code=SERVICE_RESTART)
            elif _is_event_stream(protocol):
                await self.handle_reply(protocol, {"type": "http.response.body"})
        if applications := self._applications():
            await asyncio.wait(applications, timeout=CLOSING_SECONDS)
        if applications := self._applications():
            for application in applications:
                application.cancel()
            await asyncio.wait(applications, timeout=CLOSING_SECONDS)

    def _applications(self) -> list[asyncio.Task[None]]:
        tasks = (details.get("application_instance") for details in self.connections.values())
        return [task for task in tasks if task and not task.done()]

    def kill_all_applications(self) -> None:
        """Daphne's own waits without limit; `_close_connections` has done its work by now."""

    # Receiving

    def create_application(self, protocol: Any, scope: Scope) -> Any:
        if (spool := getattr(protocol, "spool", None)) is None:
            return super().create_application(protocol, scope)
        queue = SpooledBodyQueue(spool)
        application = self.application(scope, queue.get, partial(self.handle_reply, protocol))
        self.connections[protocol]["application_instance"] = loop.create_task(application)
        return queue

    # Sending

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        """The ASGI `send`. It waits while the peer is behind, so a slow viewer costs one buffer."""
        kind = message["type"]
        if kind == "websocket.send" and "text" in message and protocol.state != protocol.STATE_CONNECTING:
            if protocol.flow_control.paused:
                await protocol.flow_control.wait()
            if protocol.state == protocol.STATE_OPEN:
                protocol.transport.write(text_frame(message["text"].encode()))
            return
        if kind == "websocket.accept":
            protocol.flow_control = FlowControl(protocol.transport.abortConnection, BLOCKED_SECONDS)
            if protocol.transport.connected:
                protocol.transport.unregisterProducer()  # The HTTP channel from before the upgrade.
                protocol.transport.registerProducer(protocol.flow_control, True)
        elif kind == "http.response.body" and not protocol.finished and protocol.channel:
            await _control_body_flow(protocol, last=not message.get("more_body"))
        await super().handle_reply(protocol, message)


async def _control_body_flow(request: WebRequest, *, last: bool) -> None:
    if last:
        if flow_control := request.producer:
            request.unregisterProducer()
            flow_control.stopProducing()
    elif request.producer:
        await request.producer.wait()
    else:
        request.registerProducer(FlowControl(request.transport.abortConnection, BLOCKED_SECONDS), True)


def _is_event_stream(request: WebRequest) -> bool:
    content_type: str = request.responseHeaders.getRawHeaders("content-type", [""])[0]
    return content_type.startswith("text/event-stream")
