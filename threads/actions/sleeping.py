"""A sleeping turn is a waiting turn whose thread has `wakes_at`.

Whatever ends a sleep clears that field under the thread's lock, so each sleep ends once.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of, unanswered
from sessions_core.ports import Outcome
from threads.actions import holds, limits, queue, runs, zones
from threads.actions.access import Actor, acting
from threads.log.change import Change, changing
from threads.models import Message, Role, Thread, Turn
from threads.refusals import Conflict, NotFound
from threads.users import UserId

BATCH = 20

ON_TIME = "It is now {now}. You woke because the time has come."
BY_A_PERSON = "It is now {now}. A person woke you early; you were to sleep until {due}. Go on now."
BY_A_PROMPT = (
    "It is now {now}. A message woke you early; you were to sleep until {due}. Answer it. If the earlier "
    'work still stands, then call wait with until="{until}".'
)


def zone_of(user_id: UserId | None) -> tzinfo:
    name = zones.last_known(user_id)
    return ZoneInfo(name) if name and zones.is_known(name) else timezone.get_default_timezone()


def told(moment: datetime, zone: tzinfo) -> str:
    """A time as the model reads it."""
    return f"{moment.astimezone(zone):%A, %Y-%m-%d %H:%M:%S} in {zone}"


def wake_due() -> bool:
    """Wake one short batch. False when none was due."""
    now, woken = timezone.now(), False
    due = Thread.objects.filter(wakes_at__lte=now).order_by("wakes_at")
    for thread_id in list(due.values_list("id", flat=True)[:BATCH]):
        with suppress(NotFound), changing(thread_id) as change:
            if change.thread.wakes_at and change.thread.wakes_at <= now:  # Another may have been first.
                _wake(change, ON_TIME)
            woken = True
    return woken


def wake(thread_id: UUID | str, actor: Actor) -> None:
    """End the sleep now. The turn still runs as the person who began it."""
    with acting(thread_id, actor, Role.EDITOR) as change:
        if change.thread.wakes_at is None:
            raise Conflict(_("The agent is not sleeping in this thread."))
        # It would fail on waking, whereas the quota may have room again at the proper time.
        limits.check_quotas(change.thread.turns.active().get().user_id)
        _wake(change, BY_A_PERSON)


def stop(thread_id: UUID | str, actor: Actor) -> bool:
    """Stop the turn, if it still sleeps."""
    with acting(thread_id, actor, Role.EDITOR) as change:
        return _stop(change)


def stop_those_of(user_ids: Collection[UserId], **signal: Any) -> None:
    for thread_id in list(sleeping_turns(user_ids).values_list("thread_id", flat=True)):
        with suppress(NotFound), changing(thread_id) as change:
            _stop(change)


def sleeping_turns(user_ids: Collection[UserId | None]) -> QuerySet[Turn]:
    return Turn.objects.filter(user__in=user_ids, status=Turn.Status.WAITING, thread__wakes_at__isnull=False)


def yield_to_queue(change: Change) -> None:
    """No prompt stays queued behind a sleep, unless it could not run anyway."""
    thread = change.thread
    if thread.wakes_at and any(runs.may_run(thread, turn) for turn in thread.turns.queued()):
        end_for_prompt(change)
        queue.start_next(change)


def end_for_prompt(change: Change) -> None:
    """Finish the sleeping turn, with a result that tells the next one how to sleep on."""
    thread = change.thread
    turn, answer = thread.turns.active().get(), queue.streaming_answer(change)
    news = _news(thread, turn, BY_A_PROMPT)
    answer.parts += [
        result_of(call, news[call["id"]]) for call in unanswered(answer.parts) if call["id"] in news
    ]
    change.save(answer)
    turn.was_to_wake_at = thread.wakes_at
    # A turn with a schema that ends well has an output, and this one has none.
    queue.end(change, turn, Outcome("cancelled" if "schema" in (turn.options or ()) else "end_turn"))


def sleeps_on(prompt_id: UUID) -> bool:
    """Whether this prompt ended a sleep, and its thread has gone back to sleep until the same time."""
    prompt = Message.objects.branch().select_related("thread").filter(id=prompt_id).first()
    if prompt is None or (wakes_at := prompt.thread.wakes_at) is None:
        return False
    answers = prompt.thread.messages.branch().filter(role=Message.Role.ASSISTANT)
    due = answers.filter(position__lt=prompt.position).values_list("turn__was_to_wake_at", flat=True).last()
    # The model is told the time in whole seconds.
    return due is not None and int(due.timestamp()) == int(wakes_at.timestamp())


def _wake(change: Change, why: str) -> None:
    holds.resume(change, _news(change.thread, change.thread.turns.active().get(), why))
    change.thread.active_at = timezone.now()


def _stop(change: Change) -> bool:
    if sleeps := change.thread.wakes_at is not None:
        queue.cancel_active(change)
        queue.start_next(change)
    return sleeps


def _news(thread: Thread, turn: Turn, why: str) -> dict[str, str]:
    """The result of each call that sleeps."""
    zone, now = zone_of(turn.user_id), timezone.now()
    due = (thread.wakes_at or now).astimezone(zone)
    text = why.format(now=told(now, zone), due=told(due, zone), until=due.isoformat(timespec="seconds"))
    return dict.fromkeys(turn.held_calls or (), text)
