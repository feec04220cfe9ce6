"""Finds or makes the thread of an object."""

from contextlib import suppress

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, router
from django.db.models import Model
from django.http import Http404
from django.utils.text import Truncator

from sessions_core.text import storable
from threads.actions.threads import create_thread
from threads.log.transactions import writing
from threads.models import Role, Thread
from threads.models.thread import TITLE_LENGTH
from threads.refusals import NotFound
from threads.subjects.access import host_decides, refresh, role_by_rule
from threads.subjects.deleting import watch
from threads.subjects.models import Subject, SubjectQuerySet, key_of


class NoAccess(NotFound, Http404):
    """This person may not open the object's thread. A view that doesn't catch it answers 404."""


def open_thread(obj: Model, user: AbstractBaseUser, title: str | None, agent: str | None) -> Thread:
    if not user.is_active:
        raise NoAccess
    stored = _stored(obj)
    watch(type(stored))
    if (subject := _current(stored)) is None:
        if (role := role_by_rule(stored, user) if host_decides() else Role.OWNER) is None:
            raise NoAccess
        if title is None:
            title = Truncator(" ".join(storable(str(obj)).split())).chars(TITLE_LENGTH)
        try:
            return _create(stored, user, role, title, agent)
        except IntegrityError:  # Another request may have been first.
            if (subject := _current(stored)) is None:
                raise
    if host_decides():
        refresh(subject, user.pk)
        if not subject.thread.members.filter(user_id=user.pk).exists():
            raise NoAccess
    return subject.thread


def subjects_about(obj: Model) -> SubjectQuerySet:
    return Subject.objects.about(obj, _database(obj))


def _database(obj: Model) -> str:
    return router.db_for_write(obj._meta.model, instance=obj)


def _stored(obj: Model) -> Model:
    """As the database has it, so that every proxy and every spelling of its key lead to one thread."""
    model = obj._meta.concrete_model or obj._meta.model
    with suppress(model.DoesNotExist):  # type: ignore[attr-defined]
        return model._base_manager.using(_database(obj)).get(pk=obj.pk)
    raise ValueError(f"Only a saved object can have a thread, and this {model.__name__} isn't stored.")


def _current(obj: Model) -> Subject | None:
    return subjects_about(obj).filter(current=True, thread__deleted_at=None).select_related("thread").first()


def _create(obj: Model, user: AbstractBaseUser, role: Role, title: str, agent: str | None) -> Thread:
    kind = ContentType.objects.get_for_model(obj)
    with writing():
        subjects_about(obj).filter(current=True, thread__deleted_at__isnull=False).update(current=False)
        thread = create_thread(user, title, agent).thread
        thread.members.update(role=role, direct_role=role)
        Subject.objects.create(thread=thread, kind=kind, key=key_of(obj), database=_database(obj))
    return thread
