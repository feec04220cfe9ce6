from uuid import UUID

from uuid_utils.compat import uuid7

from threads.refusals import NotFound


def new_id() -> UUID:
    """Time-ordered, so that new rows land together in every index."""
    return uuid7()


def parse_id(value: UUID | str, missing: str = "") -> UUID:
    """Ids are opaque to callers: anything but the exact spelling names nothing."""
    try:
        parsed = UUID(str(value))
    except ValueError:
        raise NotFound(missing) from None
    if str(parsed) != str(value):
        raise NotFound(missing)
    return parsed
