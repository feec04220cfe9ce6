"""Starts runs, and records how they end. Except with `settle_next`, the caller locks and saves the row."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from threads.actions import zones
from threads.actions.prompts import prompt
from threads.actions.threads import create_thread
from threads.automation import notices
from threads.automation.models import Run, Schedule, Trigger
from threads.log.transactions import writing
from threads.models import Message, Turn
from threads.models.prepared import Prepared
from threads.models.thread import TITLE_LENGTH

FAILURES_TO_PAUSE = 3

_unsettled = Prepared(lambda: Run.objects.unsettled().order_by("id")[:1])


def start(
    automation: Schedule | Trigger,
    occasion: str,
    text: str,
    *,
    thread_id: UUID | None,
    subtitle: str = "",
    due_at: datetime | None = None,
    detail: str = "",
) -> Run:
    """Store the prompt and its run, in a new thread if none is given. A refusal leaves nothing behind."""
    owner, agent, model = automation.owner, automation.agent or None, automation.model or None
    # A prompt's zone becomes its author's, so a schedule's stands in only for someone who has none.
    zone = (
        automation.timezone if isinstance(automation, Schedule) and not zones.last_known(owner.pk) else None
    )
    with transaction.atomic():
        if thread_id is None:
            title = _title(automation.name, subtitle)
            thread_id = create_thread(owner, title, agent, automation.project, model).thread_id
        client_id = f"{automation._meta.model_name}:{automation.id}:{occasion}"
        message = prompt(
            thread_id, owner, text, client_id=client_id, agent=agent, model=model, timezone=zone
        ).message
        return record(
            automation,
            occasion,
            Run.Status.RUNNING,
            detail,
            due_at=due_at,
            thread=thread_id,
            message=message.id,
        )


def record(
    automation: Schedule | Trigger, occasion: str, status: Run.Status, detail: str, **fields: object
) -> Run:
    run = automation.runs.create(occasion=occasion, status=status, detail=detail, **fields)
    if old := list(automation.runs.order_by("-id").values_list("id", flat=True)[automation.RUNS_KEPT :]):
        Run.objects.filter(id__in=old).exclude(status=Run.Status.RUNNING).delete()
    return run


def record_refusal(
    automation: Schedule | Trigger, occasion: str, reason: str, due_at: datetime | None = None
) -> None:
    record(automation, occasion, Run.Status.FAILED, reason, due_at=due_at)
    notices.tell_not_started(automation, reason)
    _count_failure(automation, reason)


def settle(automation: Schedule | Trigger) -> None:
    """The inbox has heard of these turns already."""
    for run in Run.objects.unsettled().filter(id__in=automation.runs.values("id")).order_by("id"):
        run.status, reason = _outcome(run)
        run.detail = reason or run.detail
        run.save(update_fields=["status", "detail"])
        if run.status == Run.Status.FAILED:
            _count_failure(automation, reason)
        elif run.status == Run.Status.FINISHED:
            automation.failures = 0


def settle_next() -> bool:
    """A chore does this, and no hook, so that other turns pay nothing for it. False when none is left."""
    if (run := _unsettled.first()) is None:
        return False
    kind: type[Schedule | Trigger] = Schedule if run.schedule_id else Trigger
    with writing():
        rows = kind.objects.select_for_update(skip_locked=True)
        if (automation := rows.filter(pk__in=[run.schedule_id or run.trigger_id]).first()) is None:
            return False
        settle(automation)
        automation.save()
    return True


def _outcome(run: Run) -> tuple[Run.Status, str]:
    number = Message.objects.filter(id__in=[run.message]).values("turn__number")
    turns = Turn.objects.filter(thread__in=[run.thread], number__in=number)
    turn = turns.order_by("continuations", "id").last()
    if turn is None or turn.status != Turn.Status.FINISHED or turn.reason == "cancelled":
        return Run.Status.CANCELLED, ""
    answers = turn.messages.filter(role=Message.Role.ASSISTANT, status__in=["failed", "interrupted"])
    if error := answers.values_list("error", flat=True).first():
        return Run.Status.FAILED, error["detail"]
    return Run.Status.FINISHED, ""


def _count_failure(automation: Schedule | Trigger, reason: str) -> None:
    """A trigger goes on, since a pause would turn away the very alerts that it is there for."""
    automation.failures += 1
    if isinstance(automation, Schedule) and automation.next_at and automation.failures >= FAILURES_TO_PAUSE:
        facts = {"count": automation.failures, "reason": reason}
        automation.pause(_("It failed %(count)d times in a row. %(reason)s") % facts)
        notices.tell_paused(automation)


def _title(name: str, subtitle: str) -> str:
    """Without a name, the thread gets its title as any other does."""
    title = f"{name} · {subtitle}" if name and subtitle else name
    return Truncator(" ".join(title.split())).chars(TITLE_LENGTH)
