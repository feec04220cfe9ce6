"""What a viewer needs to be current: the events after their cursor, or else a snapshot."""

from uuid import UUID

from threads.log.events import BranchChanged, ThreadRestored
from threads.log.frames import Frame, frame
from threads.log.pages import read_page
from threads.log.shapes import link_shape, members_shape, message_shape, ratings_shape, shown_fields
from threads.log.transactions import reading
from threads.models import Member, Thread
from threads.refusals import NotFound
from threads.users import UserId

REPLAY_EVENTS = 5_000
REPLAY_CHARACTERS = 2_000_000


class Ended(NotFound):
    """The viewer may read no further."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


def read_backlog(thread_id: UUID | str, user_id: UserId, after: int | None) -> list[Frame]:
    with reading():
        members = Member.objects.filter(thread_id=thread_id, user_id=user_id, thread__deleted_at=None)
        if (member := members.select_related("thread").first()) is None:
            raise Ended("forbidden" if Thread.objects.existing().filter(id=thread_id).exists() else "deleted")
        frames = None if after is None else _replay(member.thread, after)
        return [snapshot(member)] if frames is None else frames


def snapshot(member: Member) -> Frame:
    thread = member.thread
    page = read_page(thread)
    return frame(
        "snapshot",
        thread.id,
        thread.seq,
        **shown_fields(thread),
        **link_shape(thread),
        role=member.role,
        ratings=ratings_shape(member),
        members=members_shape(thread),
        messages=[message_shape(message) for message in page.messages],
        earlier=page.earlier,
    )


def _replay(thread: Thread, after: int) -> list[Frame] | None:
    """The events after a cursor, unless some are pruned or a snapshot would serve better."""
    if not 0 <= thread.seq - after <= REPLAY_EVENTS:
        return None
    events = thread.events.filter(seq__gt=after).order_by("seq").values_list("seq", "type", "frame")
    frames, size = [], 0
    for seq, type, text in events:
        size += len(text)
        if type in (BranchChanged.type, ThreadRestored.type) or size > REPLAY_CHARACTERS:
            return None
        frames.append(Frame(seq, type, text))
    return frames if len(frames) == thread.seq - after else None
