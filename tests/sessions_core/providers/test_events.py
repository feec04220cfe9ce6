import pytest

from sessions_core.providers.events import LARGEST_EVENT, EventReader
from sessions_core.providers.faults import Fault


def test_events_are_the_same_wherever_the_bytes_are_split():
    raw = 'data: {"a": "é\u2028"}\r\n\r\n: ping\ndata:{"b":\ndata: 2}\n\ndata: {"c": 3}'.encode()
    for cut in range(len(raw)):
        reader = EventReader()
        events = [*reader.feed(raw[:cut]), *reader.feed(raw[cut:]), *reader.end()]
        assert events == [{"a": "é\u2028"}, {"b": 2}, {"c": 3}]


def test_an_endless_line_is_given_up_on():
    with pytest.raises(Fault):
        EventReader().feed(b"data: " + b"x" * LARGEST_EVENT)
