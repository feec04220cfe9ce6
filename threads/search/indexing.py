"""Keeps the index current. Call these in the transaction that makes the change.

Entries go with their message or thread, by cascade. Subagents' threads have none.
"""

from collections.abc import Iterable

from threads.models import Member, Message, SearchEntry, Thread
from threads.models.prepared import Prepared
from threads.search.terms import Field, as_terms
from threads.search.words import words_and_numbers_in
from threads.users import number_of

BATCH = 100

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

    One that is streaming is passed over: a search reads it from the log. The text of files is left to
    `actions.indexing`, since reading it would hold the lock for long.
    """
    finished = [message for message in messages if message.status != Message.Status.STREAMING]
    if thread.parent_id or not finished:
        return
    entries = []
    if (shelf := _shelf.first(thread.id)) is None:
        shelf = _new_shelf(thread)
        entries.append(_title(thread, shelf))
    for message in finished:
        terms = as_terms(shelf, Field.MESSAGE, own_words(message))
        whole = None if any(file["kind"] == "text" for file in message.attachments) else True
        entries.append(
            SearchEntry(
                source=message.id, thread=thread, message=message, shelf=shelf, terms=terms, whole=whole
            )
        )
    _store(entries)


def own_words(message: Message) -> list[str]:
    """Those of its text and of its files' names."""
    names = [file["name"] for file in message.attachments]
    return words_and_numbers_in("\n".join([written_text(message.parts), *names]))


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
