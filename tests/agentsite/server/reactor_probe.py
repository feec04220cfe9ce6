"""Writes to a socket through the reactor, and prints what happened: `reactor_probe.py BYTES`.

It is a program of its own, because a process can install only one reactor.
"""

import asyncio
import json
import socket
import sys
from unittest.mock import patch

from twisted.internet.asyncioreactor import AsyncioSelectorReactor
from twisted.internet.protocol import Factory, Protocol


async def probe(reactor, size):
    ours, peer = socket.socketpair()
    ours.setblocking(False)
    peer.setblocking(False)
    transport = reactor.adoptStreamConnection(ours.fileno(), ours.family, Factory.forProtocol(Protocol))
    watch = AsyncioSelectorReactor.addWriter
    with patch.object(AsyncioSelectorReactor, "addWriter", autospec=True, side_effect=watch) as watched:
        transport.write(b"x" * size)
        received = 0
        while received < size:
            received += len(await asyncio.get_running_loop().sock_recv(peer, size))
    return {"received": received, "watched": watched.called, "still_watched": bool(reactor.getWriters())}


if __name__ == "__main__":
    from agentsite.server.reactor import loop

    # isort: split
    from twisted.internet import reactor

    print(json.dumps(loop.run_until_complete(probe(reactor, int(sys.argv[1])))))
