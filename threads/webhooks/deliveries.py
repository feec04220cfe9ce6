"""The outbox of webhooks. A delivery is stored with its event, and has a `due_at` while it is pending."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import timedelta
from http import HTTPStatus
from uuid import UUID

from django.db.models import Min, QuerySet
from django.utils import timezone

from threads.hooks import TurnEnd
from threads.log.frames import encode
from threads.log.shapes import Shape, time_shape
from threads.log.transactions import writing
from threads.models import Member, Thread
from threads.models.prepared import Prepared
from threads.users import active
from threads.webhooks.models import Delivery, Occasion, Webhook

RETRY_AFTER = tuple(timedelta(seconds=seconds) for seconds in (5, 30, 300, 1800, 7200, 21_600, 57_600))
CLAIM_LASTS = timedelta(seconds=60)
"""Longer than any attempt. If its process dies, the delivery is due again after this."""
KEEP_DELIVERIES = timedelta(days=7)
PRUNE_BATCH = 200

_any_due = Prepared(lambda now: Delivery.objects.filter(due_at__lte=now).values_list("id")[:1])
_listening = Prepared(
    lambda thread: Webhook.objects.filter(
        user__in=Member.objects.filter(thread=thread).values("user"), active=True
    ).values_list("id", "events")
)


@dataclass(frozen=True, slots=True)
class Result:
    """How an attempt ended: with the receiver's status, or else with an error."""

    status: int | None = None
    error: str = ""


def store_deliveries(end: TurnEnd) -> bool:
    """Whether any webhook listens for this."""
    thread, turn, answer = end.change.thread, end.turn, end.answer
    if end.reason is None:
        asked: Shape = {"turn": turn.id, "question": thread.question}
        return thread.question is not None and _store(thread, Occasion.QUESTION_OPENED, asked)
    message = {
        "id": answer.id,
        "text": answer.text,
        "status": answer.status,
        "model": answer.model,
        "output": answer.output,
    }
    details = {"turn": turn.id, "reason": end.reason, "error": answer.error, "message": message}
    return _store(thread, Occasion.TURN_FINISHED, details)


def _store(thread: Thread, event: Occasion, details: Shape) -> bool:
    if thread.parent_id:
        return False
    if webhooks := [pk for pk, events in _listening(thread.id) if event in events]:
        now = timezone.now()
        data = {"thread": thread.id, "title": thread.title, **details}
        body = encode({"type": event.value, "timestamp": time_shape(now), "data": data})
        Delivery.objects.bulk_create(
            Delivery(webhook_id=pk, thread=thread, event=event, body=body, due_at=now, created_at=now)
            for pk in webhooks
        )
    return bool(webhooks)


def webhooks_with_work(busy: Collection[UUID], limit: int) -> list[UUID]:
    """Those that have waited longest come first."""
    if not _any_due(now := timezone.now()):
        return []
    due = Delivery.objects.filter(due_at__lte=now, webhook__in=Webhook.objects.exclude(id__in=busy))
    waiting = due.values("webhook").annotate(since=Min("due_at")).order_by("since")
    return [row["webhook"] for row in waiting[:limit]]


def claim_delivery(webhook_id: UUID) -> Delivery | None:
    """Take the webhook's next delivery, unless another process just has, or it may no longer be sent."""
    with writing():
        now = timezone.now()
        due = Delivery.objects.filter(webhook_id=webhook_id, due_at__lte=now)
        if (delivery := due.select_related("webhook__user").order_by("due_at", "id").first()) is None:
            return None
        unclaimed = due.filter(id=delivery.id, attempts=delivery.attempts)
        if obstacle := _obstacle(delivery):
            unclaimed.update(
                status=Delivery.Status.DROPPED, due_at=None, log=_logged(delivery, Result(error=obstacle))
            )
            return None
        delivery.attempts += 1
        return delivery if unclaimed.update(attempts=delivery.attempts, due_at=now + CLAIM_LASTS) else None


def record_attempt(delivery: Delivery, result: Result) -> None:
    """Writes nothing if the delivery has been claimed again meanwhile."""
    gone = result.status == HTTPStatus.GONE
    if result.status is not None and 200 <= result.status < 300:
        status, due_at = Delivery.Status.DELIVERED, None
    elif gone or delivery.attempts > len(RETRY_AFTER):
        status, due_at = Delivery.Status.FAILED, None
    else:
        status, due_at = Delivery.Status.PENDING, timezone.now() + RETRY_AFTER[delivery.attempts - 1]
    with writing():
        claimed = Delivery.objects.filter(id=delivery.id, attempts=delivery.attempts)
        if claimed.update(status=status, due_at=due_at, log=_logged(delivery, result)) and gone:
            Webhook.objects.filter(id=delivery.webhook_id).update(active=False)


def redeliver(deliveries: QuerySet[Delivery]) -> int:
    """Make them due, for the next tick of any process. Those that it would drop are left as they are."""
    switched_on = Webhook.objects.filter(active("user"), active=True)
    with writing():
        return deliveries.filter(webhook__in=switched_on).update(
            status=Delivery.Status.PENDING, due_at=timezone.now()
        )


def prune_deliveries() -> bool:
    """Remove one short batch of old deliveries. False when there is nothing to remove."""
    old = Delivery.objects.filter(created_at__lt=timezone.now() - KEEP_DELIVERIES)
    if ids := list(old.values_list("id", flat=True)[:PRUNE_BATCH]):
        with writing():
            Delivery.objects.filter(id__in=ids).delete()
    return bool(ids)


def _obstacle(delivery: Delivery) -> str:
    webhook = delivery.webhook
    if not webhook.active or not webhook.user.is_active:
        return "The webhook or its user is not active."
    members = Member.objects.filter(thread_id=delivery.thread_id, thread__deleted_at=None)
    if not members.filter(user_id=webhook.user_id).exists():
        return "The webhook's user can no longer read the thread."
    return ""


def _logged(delivery: Delivery, result: Result) -> list[Shape]:
    return [*delivery.log, {"at": time_shape(timezone.now()), **asdict(result)}]
