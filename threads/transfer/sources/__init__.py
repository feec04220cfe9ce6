"""One module for each tool whose exports are read. Each has `recognises` and `read`."""

from collections.abc import Callable

from threads.transfer.actions import Conversation
from threads.transfer.sources import chatgpt, claude, librechat, open_webui, own
from threads.transfer.values import Object

Reader = Callable[[Object], Conversation]

SOURCES: list[tuple[Callable[[Object], bool], Reader]] = [
    (own.recognises, own.read),
    (chatgpt.recognises, chatgpt.read),
    (claude.recognises, claude.read),
    (open_webui.recognises, open_webui.read),
    (librechat.recognises, librechat.read),
]


def reader_of(record: Object) -> Reader | None:
    return next((read for recognises, read in SOURCES if recognises(record)), None)
