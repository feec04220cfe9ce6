"""A thread goes with its object.

Django deletes in bulk only from models that nobody listens to, so we listen to no more than have threads.
"""

from contextlib import suppress
from functools import cache, partial
from typing import Any
from uuid import UUID

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import Model
from django.db.models.signals import post_delete

from threads.actions.threads import mark_deleted
from threads.conf import conf
from threads.log.change import changing
from threads.refusals import NotFound
from threads.subjects.models import Subject


@cache
def watch(model: type[Model]) -> None:
    """Hear of this process's deletions, which Django announces under the name of whichever proxy was used."""
    for sender in apps.get_models():
        if sender._meta.concrete_model is model._meta.concrete_model:
            post_delete.connect(_delete_threads_about, sender=sender)


def watch_listed() -> None:
    """Raises at the start, since a server runs no system checks and would miss deletions in silence."""
    for label in conf.AGENTSITE_SUBJECT_MODELS:
        try:
            model: type[Model] = apps.get_model(label)
        except (LookupError, ValueError, AttributeError) as error:
            raise ImproperlyConfigured(
                'AGENTSITE_SUBJECT_MODELS must list the labels of installed models, as in ["shop.Order"]. '
                f"It is {conf.AGENTSITE_SUBJECT_MODELS!r}."
            ) from error
        watch(model)


def delete_with_object(thread_id: UUID) -> None:
    """For good, also out of the trash."""
    with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
        mark_deleted(change)


def _delete_threads_about(instance: Model, using: str, **signal: Any) -> None:
    for thread_id in list(Subject.objects.about(instance, using).values_list("thread", flat=True)):
        if using == DEFAULT_DB_ALIAS:
            delete_with_object(thread_id)
        else:
            transaction.on_commit(partial(delete_with_object, thread_id), using)
