"""Tells people's open tabs to fetch one of their lists again."""

from collections.abc import Iterable
from functools import partial

from django.db import transaction

from threads.log.frames import Commit, committed, frame
from threads.users import UserId


def tell_tabs(frame_type: str, user_ids: Iterable[UserId]) -> None:
    """The hint goes out when the transaction commits."""
    hint = frame(frame_type, None)
    commit = Commit(thread_id="", generation=0, frames=[], sidebar=[(user_id, hint) for user_id in user_ids])
    transaction.on_commit(partial(committed.send, Commit, commit=commit))
