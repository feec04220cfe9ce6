"""Tools that read other threads. Every member sees a result, so they reach only what every member may."""

from contextlib import suppress

from sessions_core.tools import Call, ToolError, from_function
from threads.log.pages import read_page
from threads.log.searching import find
from threads.log.transactions import reading
from threads.models import Member, Message, Thread
from threads.models.ids import parse_id
from threads.refusals import NotFound
from threads.search.indexing import written_text
from threads.users import name_of

RESULTS = 10
TRANSCRIPT_CHARACTERS = 12_000
MESSAGE_CHARACTERS = 4_000


def search_threads(query: str, call: Call) -> str:
    """Search the user's other conversations for a few keywords, all of which must occur.

    Gives each one's id, title and an excerpt. Use read_thread to read one.
    """
    others = Thread.objects.readable_from(call.thread_id).exclude(id=call.thread_id)
    reader = Member.objects.filter(thread=parse_id(call.thread_id)).values_list("user", flat=True).first()
    results = [
        f"id: {match.thread.id}\ntitle: {match.thread.label}\n"
        f"excerpt: {''.join(segment['text'] for segment in match.snippet)}"
        for match in find(others, query, RESULTS, reader=reader)
    ]
    return "\n\n".join(results) or "No thread matches."


def read_thread(id: str, call: Call, before: int | None = None) -> str:
    """Read the latest messages of another conversation, by its id.

    For earlier ones, set `before` to the number of the first message that you have.
    """
    with suppress(NotFound), reading():
        if thread := Thread.objects.readable_from(call.thread_id).filter(id=parse_id(id.strip())).first():
            return _transcript(thread, read_page(thread, before).messages)
    raise ToolError("There is no thread with that id that everyone here may read.")


def _transcript(thread: Thread, messages: list[Message]) -> str:
    blocks: list[str] = []
    room, first = TRANSCRIPT_CHARACTERS, 0
    for message in reversed(messages):
        if message.position is None:
            continue
        block = _block(message)
        if (room := room - len(block)) < 0:
            break
        blocks.append(block)
        first = message.position
    earlier = [f"(For earlier messages, call again with before={first}.)"] if first else []
    return "\n\n".join([f"title: {thread.label}", *earlier, *reversed(blocks)])


def _block(message: Message) -> str:
    text = written_text(message.parts)
    if (excess := len(text) - MESSAGE_CHARACTERS) > 0:
        half = MESSAGE_CHARACTERS // 2
        text = f"{text[:half]}\n({excess} characters left out)\n{text[-half:]}"
    return f"[{message.position}] {name_of(message.author) if message.author else message.role}: {text}"


TOOLS = [from_function(search_threads, repeatable=True), from_function(read_thread, repeatable=True)]
