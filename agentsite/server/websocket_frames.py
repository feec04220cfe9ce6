"""Builds WebSocket text frames, for less CPU than Autobahn takes. docs/performance.md has the figure."""

import struct

WHOLE_TEXT = 0x81
"""A frame's first byte, when it holds a whole message of text."""


def text_frame(data: bytes) -> bytes:
    """The frame as RFC 6455, 5.2 has a server send it."""
    if len(data) < 126:
        return struct.pack("!BB", WHOLE_TEXT, len(data)) + data
    if len(data) < 2**16:
        return struct.pack("!BBH", WHOLE_TEXT, 126, len(data)) + data
    return struct.pack("!BBQ", WHOLE_TEXT, 127, len(data)) + data
