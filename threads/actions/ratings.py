from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.actions.access import acting
from threads.actions.tree import named_message
from threads.models import Message, Role
from threads.models.rating import Thumb
from threads.refusals import Invalid


def rate(thread_id: UUID | str, user: AbstractBaseUser, message_id: UUID | str, thumb: Thumb | None) -> None:
    """Set one's own thumb on an answer, or with None take it back. Whoever may read may rate."""
    with acting(thread_id, user, Role.VIEWER) as change:
        message = named_message(change.thread, message_id)
        if message.role != Message.Role.ASSISTANT:
            raise Invalid(_("Only an answer can be rated."), "message")
        if thumb is None:
            message.ratings.filter(user_id=user.pk).delete()
        else:
            fields = {"thread": change.thread, "thumb": thumb, "rated_at": timezone.now()}
            message.ratings.update_or_create(user_id=user.pk, defaults=fields)
