"""Turns what is posted to a trigger's URL into a prompt."""

from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.actions.limits import seconds_until
from threads.actions.outside_data import with_data
from threads.automation import payloads, runs
from threads.automation.models import Run, Trigger
from threads.automation.secret_urls import digest
from threads.conf import conf
from threads.live.inbound import parse_value
from threads.log.transactions import writing
from threads.models import Member, Role
from threads.models.ids import new_id
from threads.refusals import Conflict, LimitReached, NotFound, RateLimited, Refusal, TooLarge

PAYLOAD_BYTES = 100_000
PER_MINUTE = 30
MINUTE = timedelta(minutes=1)


def deliver(secret: str, body: bytes, delivery_id: str = "") -> tuple[Run, bool]:
    """The run, and whether it is that of an earlier delivery with this id."""
    occasion = digest(delivery_id) if delivery_id else str(new_id())
    # These checks come twice. The first time they only read, so that a flood never takes the write lock.
    trigger = _find(Trigger.objects.all(), secret)
    if earlier := _admit(trigger, occasion):
        return earlier, True
    if len(body) > PAYLOAD_BYTES:
        raise TooLarge(_("A payload holds at most %s bytes.") % f"{PAYLOAD_BYTES:,}")
    payload = parse_value(body)
    if len(text := with_data(trigger.text, payload)) > conf.AGENTSITE_PROMPT_CHARACTERS:
        raise TooLarge(_("With this payload, the prompt would be longer than this site allows."))
    with writing():
        trigger = _find(Trigger.objects.select_for_update(), secret)
        if earlier := _admit(trigger, occasion):
            return earlier, True
        try:
            return _start(trigger, occasion, text, payload), False
        except Refusal as refusal:
            # Under an occasion of its own, so that the sender may try this delivery again.
            runs.record_refusal(trigger, str(new_id()), refusal.detail)
            trigger.save()
            told = _for_the_sender(refusal)
    raise told


def _find(triggers: QuerySet[Trigger], secret: str) -> Trigger:
    trigger = triggers.filter(digest=digest(secret)).first()
    if trigger is None or not trigger.owner.is_active:
        raise NotFound(_("There is no such trigger."))
    return trigger


def _admit(trigger: Trigger, occasion: str) -> Run | None:
    """The earlier run, if this is a repeat."""
    if earlier := trigger.runs.filter(occasion=occasion).first():
        return earlier
    if trigger.paused:
        raise Conflict(_("This trigger is paused."))
    recent = trigger.runs.filter(created_at__gt=timezone.now() - MINUTE).order_by("-created_at")
    if oldest := recent[PER_MINUTE - 1 :].first():
        detail = _("A trigger takes at most %d deliveries a minute.") % PER_MINUTE
        raise RateLimited(detail, seconds_until(oldest.created_at + MINUTE))
    return None


def _start(trigger: Trigger, occasion: str, text: str, payload: object) -> Run:
    if not trigger.key:
        return runs.start(trigger, occasion, text, thread_id=trigger.thread)
    if not (value := payloads.value_at(trigger.key, payload)):
        detail = _("The payload has nothing at %s, so it got a thread of its own.") % trigger.key
        return runs.start(trigger, occasion, text, thread_id=None, detail=detail)
    run = runs.start(trigger, occasion, text, thread_id=_thread_of(trigger, value), subtitle=value)
    trigger.incidents.update_or_create(digest=digest(value), defaults={"thread_id": str(run.thread)})
    return run


def _thread_of(trigger: Trigger, value: str) -> UUID | None:
    """None too if the owner has deleted it, or may no longer write in it."""
    threads = trigger.incidents.filter(digest=digest(value), thread__deleted_at=None).values("thread")
    places = Member.objects.filter(thread__in=threads, user=trigger.owner_id).exclude(role=Role.VIEWER)
    return places.values_list("thread", flat=True).first()


def _for_the_sender(refusal: Refusal) -> Refusal:
    """The reason is the owner's business."""
    detail = _("This trigger can’t run now. Its owner has been told why.")
    if isinstance(refusal, LimitReached):
        return type(refusal)(detail, refusal.retry_after)
    return Conflict(detail)
