from dataclasses import dataclass

import pytest

from threads.log import events
from threads.log.change import changing
from threads.models import Event

ERROR = {"code": "down", "detail": "Down."}


@pytest.mark.parametrize(
    ("event", "type", "fields"),
    [
        (events.TurnFinished("u", "end_turn", None), "turn.finished", ',"turn":"u","reason":"end_turn"'),
        (
            events.TurnFinished("u", "error", ERROR),
            "turn.finished",
            ',"turn":"u","reason":"error","error":{"code":"down","detail":"Down."}',
        ),
        (events.ThreadUpdated({"question": None}), "thread.updated", ',"question":null'),
        (events.BranchChanged(), "branch.changed", ""),
    ],
)
def test_an_event_has_its_released_wire_form(event, type, fields):
    assert event.frame("t", 7) == (7, type, f'{{"type":"{type}","thread":"t","seq":7{fields}}}')


def test_one_class_is_enough_to_store_a_new_event(thread):
    @dataclass(frozen=True)
    class Waved(events.ThreadEvent):
        type = "waved"
        hand: str

    with changing(thread) as change:
        change.emit(Waved("left"))
    assert Event.objects.get(type="waved").frame.endswith(f'"seq":{change.thread.seq},"hand":"left"}}')
