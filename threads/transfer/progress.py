"""The record of an import that runs in a child process."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.log.transactions import writing
from threads.refusals import Busy
from threads.transfer.models import Import

DEAD_AFTER = timedelta(seconds=15)


def imports_of(user: AbstractBaseUser) -> QuerySet[Import]:
    """Latest first. One whose process has gone silent is failed here, so nobody waits for it."""
    imports = Import.objects.filter(user_id=user.pk).order_by("-id")
    fail_silent_imports(imports)
    return imports


def fail_silent_imports(among: QuerySet[Import] | None = None) -> None:
    imports = Import.objects.all() if among is None else among
    for silent in imports.filter(status=Import.Status.RUNNING, alive_at__lt=timezone.now() - DEAD_AFTER):
        mark_dead(silent.id)


def begin_import(user: AbstractBaseUser, report: dict[str, Any]) -> Import:
    imports_of(user)
    try:
        with writing():
            return Import.objects.create(user_id=user.pk, report=report)
    except IntegrityError:
        raise Busy(_("Another import of yours is still running.")) from None


def update_import(import_id: UUID, **fields: Any) -> bool:
    """False once it has ended, or gone with its user."""
    running = Import.objects.filter(id=import_id, status=Import.Status.RUNNING)
    with writing():
        return bool(running.update(alive_at=timezone.now(), **fields))


def mark_dead(import_id: UUID, error: str = "") -> None:
    error = error or _("The import stopped before its end. Import the file again to add the rest.")
    update_import(import_id, status=Import.Status.FAILED, error=error)
