"""A person's changes to their own instructions and memories."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.actions.texts import clean_text
from threads.log.transactions import writing
from threads.models.ids import parse_id
from threads.personal.models import Memory, Profile
from threads.refusals import Conflict, NotFound
from threads.users import UserId

INSTRUCTIONS_LENGTH = 4_000
MEMORY_LENGTH = 500
MAX_MEMORIES = 100
MEMORIES_LENGTH = 8_000
"""Of all of a person's memories together, since every request holds them all."""


def instructions_of(user_id: UserId) -> str:
    return Profile.objects.filter(user=user_id).values_list("instructions", flat=True).first() or ""


def memories_of(user_id: UserId) -> QuerySet[Memory]:
    return Memory.objects.filter(profile__user=user_id).order_by("id")


def set_instructions(user_id: UserId, instructions: str, replaces: str | None = None) -> None:
    """With `replaces`, only if that is still the stored text."""
    instructions = clean_text(instructions, "instructions", INSTRUCTIONS_LENGTH, blank=True)
    with _changing(user_id) as profile:
        if replaces is not None and profile.instructions not in (replaces, instructions):
            raise Conflict(_("Your instructions were changed elsewhere since you opened them."))
        profile.instructions = instructions
        profile.save(update_fields=["instructions"])


def add_memory(
    user_id: UserId, text: str, thread_id: str | None = None, created_at: datetime | None = None
) -> tuple[Memory, bool]:
    """The memory with this text, and whether it is new."""
    text = _clean(text)
    with _changing(user_id) as profile:
        if known := profile.memories.filter(text=text).first():
            return known, False
        _require_room(profile.memories.all(), text)
        created_at = created_at or timezone.now()
        return profile.memories.create(text=text, thread_id=thread_id, created_at=created_at), True


def find_memory(user_id: UserId, memory_id: str) -> Memory:
    missing = _("There is no such memory.")
    if (memory := memories_of(user_id).filter(id=parse_id(memory_id, missing)).first()) is None:
        raise NotFound(missing)
    return memory


def edit_memory(user_id: UserId, memory_id: str, text: str) -> Memory:
    with _changing(user_id) as profile:
        memory = find_memory(user_id, memory_id)
        memory.text = _clean(text)
        _require_room(profile.memories.exclude(id=memory.id), memory.text)
        memory.save(update_fields=["text"])
    return memory


def delete_memory(user_id: UserId, memory_id: str) -> None:
    with _changing(user_id):
        find_memory(user_id, memory_id).delete()


@contextmanager
def _changing(user_id: UserId) -> Iterator[Profile]:
    with writing():
        yield Profile.objects.select_for_update().get_or_create(user_id=user_id)[0]


def _clean(text: str) -> str:
    return clean_text(text, "text", MEMORY_LENGTH, label=_("A memory")).strip()


def _require_room(others: QuerySet[Memory], text: str) -> None:
    texts = [*others.values_list("text", flat=True), text]
    if len(texts) > MAX_MEMORIES or sum(map(len, texts)) > MEMORIES_LENGTH:
        detail = _(
            "The memory is full: it holds %(count)d entries, and %(size)s characters in all. "
            "Delete or shorten one first."
        )
        raise Conflict(detail % {"count": MAX_MEMORIES, "size": f"{MEMORIES_LENGTH:,}"})
