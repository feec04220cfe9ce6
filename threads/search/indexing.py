"""Keeps the index current. Call these in the transaction that makes the change.

A call does little work however long the text is, and leaves the rest to `actions.reindexing`.
Entries go with their message or thread, by cascade. Subagents' threads have none.
"""

from collections.abc import Iterable, Iterator

from threads.models import Member, Message, SearchEntry, Thread
from threads.models.prepared import Prepared
from threads.search.terms import Field, as_terms
from threads.search.words import stretches, words_and_numbers_in
from threads.users import number_of

BATCH = 100
BYTES_AT_ONCE = 8_000
"""How much text one call indexes."""

_shelf = Prepared(lambda thread: SearchEntry.objects.filter(source=thread).values_list("shelf", flat=True))
_first_member = Prepared(
    lambda thread: Member.objects.filter(thread=thread).order_by("id").values_list("user", flat=True)[:1]
)


def index_title(thread: Thread) -> None:
    if not thread.parent_id:
        shelf = _shelf.first(thread.id)
        _store([_title(thread, _new_shelf(thread) if shelf is None else shelf)])


def index_messages(thread: Thread, messages: Iterable[Message]) -> None:
    """Index any number of a thread's stored messages, and its title with the first. It must have its owner.

    One that is streaming is passed over: a search reads it from the log.
    """
    finished = [message for message in messages if message.status != Message.Status.STREAMING]
    if thread.parent_id or not finished:
        return
    entries = []
    if (shelf := _shelf.first(thread.id)) is None:
        shelf = _new_shelf(thread)
        entries.append(_title(thread, shelf))
    room = BYTES_AT_ONCE
    for message in finished:
        words: list[str] = []
        for stretch in own_text(message):
            if (room := room - len(stretch.encode(errors="replace"))) < 0:
                break
            words += words_and_numbers_in(stretch)
        terms = as_terms(shelf, Field.MESSAGE, words)
        whole = None if room < 0 or any(file["kind"] == "text" for file in message.attachments) else True
        entries.append(
            SearchEntry(
                source=message.id, thread=thread, message=message, shelf=shelf, terms=terms, whole=whole
            )
        )
    _store(entries)


def discard_pieces(message: Message) -> None:
    """For a message whose text has changed, or that is about to go. From now on no search finds them."""
    SearchEntry.objects.filter(source=message.id).update(whole=None)
    SearchEntry.objects.filter(message=message).exclude(source=message.id).update(message=None, whole=None)


def own_text(message: Message) -> Iterator[str]:
    """Its files' names and its text, in stretches."""
    names = [file["name"] for file in message.attachments]
    return stretches("\n".join([*names, written_text(message.parts)]))


def written_text(parts: Iterable[dict[str, str]]) -> str:
    """The text before a tool call doesn't run into the text after it."""
    return "\n".join(part["text"] for part in parts if part["type"] == "text")


def _new_shelf(thread: Thread) -> int:
    beginner = _first_member.first(thread.id)
    return 0 if beginner is None else number_of(beginner)


def _title(thread: Thread, shelf: int) -> SearchEntry:
    terms = as_terms(shelf, Field.TITLE, words_and_numbers_in(thread.title))
    return SearchEntry(source=thread.id, thread=thread, shelf=shelf, terms=terms, whole=True)


def _store(entries: list[SearchEntry]) -> None:
    SearchEntry.objects.bulk_create(
        entries, BATCH, update_conflicts=True, unique_fields=["source"], update_fields=["terms", "whole"]
    )
