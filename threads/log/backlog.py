"""What a viewer needs to be current: the events after their cursor, or else a snapshot."""

from uuid import UUID

from threads.log.events import BranchChanged, MessageSaved, ThreadRestored, without_signatures
from threads.log.frames import Frame, encode, frame
from threads.log.pages import read_page
from threads.log.shapes import link_shape, members_shape, ratings_shape, shown_fields
from threads.log.transactions import reading
from threads.log.whole import Untraceable, whole_frames
from threads.models import Member, Thread
from threads.models.prepared import Prepared
from threads.refusals import NotFound
from threads.users import UserId

REPLAY_EVENTS = 5_000
REPLAY_CHARACTERS = 2_000_000
READ_EVENTS = 100

_member = Prepared(
    lambda thread, user: Member.objects.filter(
        thread=thread, user=user, thread__deleted_at=None
    ).select_related("thread")
)


class Ended(NotFound):
    """The viewer may read no further."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


class Backlog(list[Frame]):
    partial = False
    """More events are stored than these."""


def read_backlog(
    thread_id: UUID | str, user_id: UserId, after: int | None, lean: bool = False, in_pieces: bool = False
) -> Backlog:
    """With `in_pieces`, events that are too large only as whole messages are given a part at a time."""
    with reading():
        if (member := _member.first(UUID(str(thread_id)), user_id)) is None:
            raise Ended("forbidden" if Thread.objects.existing().filter(id=thread_id).exists() else "deleted")
        frames = None if after is None else _replay(member.thread, after)
        if frames is not None:
            frames = _lean(frames) if lean else _whole(member.thread, frames, in_pieces)
        return Backlog([snapshot(member, lean)]) if frames is None else frames


def snapshot(member: Member, lean: bool = False) -> Frame:
    thread = member.thread
    fields = {
        **shown_fields(thread),
        **link_shape(thread),
        "role": member.role,
        "ratings": ratings_shape(member),
        "members": members_shape(thread),
    }
    page = read_page(thread, taken=len(encode(fields)))
    return frame(
        "snapshot", thread.id, thread.seq, **fields, messages=page.shapes(lean), earlier=page.earlier
    )


def _replay(thread: Thread, after: int) -> Backlog | None:
    """The events after a cursor, unless some are pruned or a snapshot would serve better."""
    if not 0 <= thread.seq - after <= REPLAY_EVENTS:
        return None
    if after == thread.seq:
        return Backlog()
    events = thread.events.filter(seq__gt=after).order_by("seq").values_list("seq", "type", "frame")
    frames, size = Backlog(), 0
    for seq, type, text in events.iterator(READ_EVENTS):
        size += len(text)
        if type in (BranchChanged.type, ThreadRestored.type) or size > REPLAY_CHARACTERS:
            return None
        frames.append(Frame(seq, type, text))
    return frames if len(frames) == thread.seq - after else None


def _lean(frames: Backlog) -> Backlog | None:
    """A snapshot stands in for the whole messages that an earlier version stored."""
    if any(frame.type == MessageSaved.type for frame in frames):
        return None
    return Backlog(map(without_signatures, frames))


def _whole(thread: Thread, frames: Backlog, in_pieces: bool) -> Backlog | None:
    whole, size = Backlog(), 0
    try:
        for each in whole_frames(thread.id, frames):
            size += len(each.text)
            if size > REPLAY_CHARACTERS:
                whole.partial = True
                return whole if whole and in_pieces else None
            whole.append(each)
    except Untraceable:
        return None
    return whole
