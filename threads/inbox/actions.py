"""What a person does with their inbox."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import BigIntegerField
from django.utils.translation import gettext as _

from threads.actions import questions
from threads.actions.access import acting, update_access
from threads.actions.notes import note
from threads.inbox import approvals, items
from threads.inbox.models import NEWS, InboxItem, InboxMailOptOut, Kind, MutedThread
from threads.log.transactions import writing
from threads.models import Role
from threads.refusals import Conflict, NotFound


def refresh_access(rows: Sequence[InboxItem]) -> None:
    """Where a host's rule gives the roles, ask it before anything of these threads is shown."""
    for thread_id, user_id in {(item.thread_id, item.user_id) for item in rows}:
        if thread_id:
            update_access(thread_id, user_id)


def own_item(user: AbstractBaseUser, item_id: str) -> InboxItem:
    valid = item_id.isascii() and item_id.isdigit() and len(item_id) < len(str(BigIntegerField.MAX_BIGINT))
    if not valid or (item := InboxItem.objects.shown_to(user.pk).filter(id=item_id).first()) is None:
        raise NotFound(_("That item is not in your inbox. Someone may have dealt with it already."))
    return item


def answer(user: AbstractBaseUser, item_id: str, text: str) -> None:
    """Decide an approval, answer a question, or reply to a mention with a note."""
    item = own_item(user, item_id)
    if item.approval:
        approvals.decide(item.approval, user, text)
    elif item.thread_id and item.kind in (Kind.QUESTION, Kind.APPROVAL):
        questions.answer(item.thread_id, user, item.key.removeprefix("question:"), text)
    elif item.thread_id and item.kind == Kind.MENTION:
        note(item.thread_id, user, text, client_id=f"inbox-{item.pk}")
        _remove([item.pk])
    else:
        raise Conflict(_("That item takes no answer."))


def dismiss(user: AbstractBaseUser, item_id: str) -> None:
    item = own_item(user, item_id)
    if item.approval_id:
        raise Conflict(_("This call waits for your group, so it stays until someone decides."))
    _remove([item.pk])


def dismiss_news(user: AbstractBaseUser) -> None:
    """Everything but the questions and approvals."""
    news = InboxItem.objects.shown_to(user.pk).filter(kind__in=[*NEWS, Kind.NOTICE])
    ids = list(news.values_list("id", flat=True))
    for start in range(0, len(ids), items.BATCH):
        _remove(ids[start : start + items.BATCH])


def _remove(ids: Sequence[int]) -> None:
    with writing():
        items.remove(InboxItem.objects.filter(id__in=ids))


def mark_seen(user: AbstractBaseUser, ids: Sequence[int]) -> None:
    """They stay in the inbox, and are not mailed."""
    with writing():
        InboxItem.objects.filter(user_id=user.pk, id__in=ids, mail_at__isnull=False).update(mail_at=None)


def set_mail(user: AbstractBaseUser, wanted: bool) -> None:
    with writing():
        if wanted:
            InboxMailOptOut.objects.filter(user_id=user.pk).delete()
        else:
            InboxMailOptOut.objects.get_or_create(user_id=user.pk)
        items.tell([user.pk])


def set_muted(thread_id: UUID | str, user: AbstractBaseUser, muted: bool) -> None:
    with acting(thread_id, user, Role.VIEWER) as change:
        if muted:
            MutedThread.objects.get_or_create(user_id=user.pk, thread=change.thread)
        else:
            MutedThread.objects.filter(user_id=user.pk, thread=change.thread).delete()
        items.tell([user.pk])
