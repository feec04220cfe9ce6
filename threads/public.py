"""What a host project calls. These names stay the same between releases.

The functions are synchronous. They work in any process, and take part in the caller's transaction.
"""

from uuid import UUID

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Model

from sessions_core.options import Schema, with_schema
from sessions_core.tools import Call, ToolError
from threads.actions import prompts
from threads.models import Role, Thread
from threads.models.ids import parse_id
from threads.refusals import Forbidden, Invalid, LimitReached, NotFound, Refusal
from threads.subjects.access import refresh
from threads.subjects.actions import NoAccess, open_thread, subjects_about
from threads.subjects.announcing import turn_finished
from threads.subjects.models import Subject
from threads.users import named

__all__ = [
    "Forbidden",
    "Invalid",
    "LimitReached",
    "NoAccess",
    "NotFound",
    "Refusal",
    "Role",
    "prompt",
    "refresh_access",
    "subject_of",
    "thread_for",
    "turn_finished",
    "user_of",
]


def thread_for(
    obj: Model, user: AbstractBaseUser, *, title: str | None = None, agent: str | None = None
) -> Thread:
    """The thread of a saved object. The first call makes it, with `agent`, and `title` or else `str(obj)`.

    With `AGENTSITE_SUBJECT_ROLE`, the user gets the role that it names, or `NoAccess` is raised. Without it,
    the first user owns the thread, and a later call gives nobody a role.
    """
    return open_thread(obj, user, title, agent)


def prompt(
    thread_id: UUID | str,
    user: AbstractBaseUser,
    text: str,
    *,
    client_id: str | None = None,
    schema: Schema | None = None,
) -> UUID:
    """Store a prompt for an ASGI process to answer, and return its turn's id. It may raise a `Refusal`.

    On a busy thread it queues. A repeated `client_id` stores nothing new, so a task may safely run twice.
    With a JSON Schema, the answer fits it or fails, and `turn_finished` has its `output`.
    """
    turn_id = prompts.prompt(
        thread_id, user, text, client_id=client_id, options=with_schema(schema)
    ).message.turn_id
    assert turn_id is not None
    return turn_id


def subject_of(thread_id: UUID | str) -> Model | None:
    """The object that a thread, or a subagent's parent, is about. It checks nobody's access."""
    subject = Subject.objects.of_thread(parse_id(thread_id))
    return subject.find() if subject else None


def user_of(call: Call) -> AbstractBaseUser:
    """In a tool, the person whose prompt led to the call. The call fails if their account no longer works."""
    user = get_user_model()._default_manager.filter(named(call.username)).first() if call.username else None
    if user is None or not user.is_active:
        raise ToolError("The person who asked for this has no active account.")
    return user


def refresh_access(*, obj: Model | None = None, user: AbstractBaseUser | None = None) -> None:
    """Ask `AGENTSITE_SUBJECT_ROLE` again now, about an object's members, a user's threads, or the pair."""
    if obj is not None:
        subjects = subjects_about(obj)
    elif user is not None:
        subjects = Subject.objects.filter(thread__members__user=user.pk)
    else:
        raise TypeError("refresh_access() needs obj, user or both.")
    for subject in subjects.kept():
        refresh(subject, None if user is None else user.pk)
