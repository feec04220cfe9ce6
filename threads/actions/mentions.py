from collections.abc import Sequence

from django.utils.translation import gettext as _

from sessions_core.parts import Mention
from threads.models import Thread
from threads.models.ids import parse_id
from threads.refusals import Forbidden, Invalid, NotFound

MAX_MENTIONS = 5


def check_mentions(thread: Thread, thread_ids: Sequence[object]) -> list[Mention]:
    """A mention shows another thread's summary to everyone here, so everyone here must be a member there."""
    if len(thread_ids) > MAX_MENTIONS:
        raise Invalid(_("A prompt mentions at most %d threads.") % MAX_MENTIONS, "mentions")
    mentions: list[Mention] = []
    for thread_id in dict.fromkeys(map(str, thread_ids)):
        try:
            other = Thread.objects.readable_from(thread.id).exclude(id=thread.id).get(id=parse_id(thread_id))
        except (NotFound, Thread.DoesNotExist):
            raise Forbidden(_("You can mention only other threads that everyone here may read.")) from None
        mentions.append({"thread": thread_id, "title": other.label, "summary": None})
    return mentions
