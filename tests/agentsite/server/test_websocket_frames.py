"""Text frames go around Autobahn, straight to the transport that it writes to."""

import json

from websockets.sync.client import connect

from tests.agentsite.server import flood


def test_our_frames_keep_their_order_among_those_that_autobahn_writes(patient):
    with connect(f"ws://127.0.0.1:{patient}/mixed", proxy=None, max_size=None) as socket:
        assert [socket.recv(30) for _ in flood.MIXED] == flood.MIXED


def test_frames_of_every_length_class_arrive_whole(site):
    with site.create_user().socket() as socket:

        def pong(padding):
            socket.send(json.dumps({"type": "ping", "ref": "x" * padding}))
            return socket.recv(30)

        bare = len(pong(0))
        for length in (125, 126, 2**16 - 1, 2**16):
            assert len(pong(length - bare)) == length
