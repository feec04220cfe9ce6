"""A call that waits for a group: its record, its approvers' items, and their decision."""

from contextlib import suppress

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import Group
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of, unanswered
from sessions_core.parts import ToolCallPart
from threads.actions import questions, queue, runs
from threads.hooks import TurnEnd
from threads.inbox import items
from threads.inbox.groups import places
from threads.inbox.guard import GROUP_GONE, NOBODY_ELSE, not_run
from threads.inbox.models import ApprovalRecord, InboxItem, Kind
from threads.log.change import Change, changing
from threads.log.transactions import writing
from threads.models import Agent, Message, Thread, Turn
from threads.models.json_types import OpenQuestion
from threads.refusals import Conflict, Forbidden, NotFound
from threads.users import name_of

Decision = ApprovalRecord.Decision


def ask_group(end: TurnEnd, question: OpenQuestion) -> bool:
    """Hand a question that has just opened to its tool's group. False if it has none."""
    if question["kind"] != "approval" or question.get("outside"):
        return False
    thread, turn, call = end.change.thread, end.turn, _call(end.answer, question)
    agent = Agent.objects.behind(runs.agent_of(thread, turn)).first()
    if agent is None or (group_id := agent.approvers.get(call["name"])) is None:
        return False
    group = Group.objects.filter(id=group_id).first()
    question["approvers"], question["options"] = group.name if group else "", ["once", "reject"]
    prompts = thread.messages.branch().filter(role=Message.Role.USER).without_notes()
    record = ApprovalRecord.objects.create(
        question=question["id"],
        thread_id=thread.id,
        turn_id=turn.id,
        call=call["id"],
        prompt_id=prompts.values_list("id", flat=True).last(),
        agent=agent.title,
        tool=call["name"],
        arguments=call["arguments"],
        asker_id=turn.user_id,
        asked_by=name_of(turn.user) if turn.user else "",
        group=group,
        group_name=question["approvers"],
    )
    _invite(record)
    return True


def decide(record: ApprovalRecord, user: AbstractBaseUser, text: str) -> None:
    """`text` is "once" or "reject". The first decision wins."""
    with changing(record.thread_id) as change:
        if (question := _open_question(change, record)) is None:
            raise Conflict(_("That call no longer waits. Someone may have decided already."))
        if (
            user.pk == record.asker_id
            or not places().filter(place_group=record.group_id, place_user=user.pk).exists()
        ):
            raise Forbidden(_("Only another member of the group “%s” may decide.") % record.group_name)
        questions.give(change, question, user, text)
        _settle(question, Decision.REJECTED if text == "reject" else Decision.APPROVED, name_of(user))


def withdraw(question: OpenQuestion) -> None:
    """Its question has closed. A decision that is on record stands."""
    _settle(question, Decision.WITHDRAWN)


def follow_groups() -> bool:
    """Bring one waiting call's items up to date with its group. False when all are."""
    if not _pending().exists():
        return False
    others = places().filter(place_group=OuterRef("group")).exclude(place_user=OuterRef("asker"))
    if record := _pending().filter(~Exists(others)).first():
        return _refuse(record)
    former = InboxItem.objects.filter(approval__in=_pending()).annotated().filter(decide=False)  # type: ignore[misc]
    if ids := list(former.values_list("id", flat=True)[: items.BATCH]):
        with writing():
            items.remove(InboxItem.objects.filter(id__in=ids))
        return True
    invited = InboxItem.objects.filter(approval=OuterRef(OuterRef("id")), user=OuterRef("place_user"))
    if record := _pending().filter(Exists(others.filter(~Exists(invited)))).first():
        with suppress(NotFound), changing(record.thread_id) as change:
            return bool(_open_question(change, record)) and _invite(record)
    return False


def _pending() -> QuerySet[ApprovalRecord]:
    waiting = Thread.objects.existing().filter(id=OuterRef("thread_id"), status=Thread.Status.WAITING)
    return ApprovalRecord.objects.filter(Exists(waiting), decision=Decision.PENDING)


def _invite(record: ApprovalRecord) -> bool:
    """One batch of those who lack the item. Call it under the thread's lock."""
    invited = InboxItem.objects.filter(approval=record).values("user")
    people = (
        places()
        .filter(place_group=record.group_id)
        .exclude(place_user=record.asker_id)
        .exclude(place_user__in=invited)
    )
    batch = list(people.values_list("place_user", flat=True)[: items.BATCH])
    about = {"thread_id": record.thread_id, "approval_id": record.pk, "by_id": record.asker_id}
    items.add(batch, Kind.APPROVAL, f"question:{record.question}", **about)
    return bool(batch)


def _refuse(record: ApprovalRecord) -> bool:
    """Nobody is left to decide, so the call fails and its turn goes on."""
    with suppress(NotFound), changing(record.thread_id) as change:
        if (question := _open_question(change, record)) is None:
            return False
        answer = queue.streaming_answer(change)
        reason = NOBODY_ELSE.format(record.group_name) if record.group_id else GROUP_GONE
        answer.parts.append(result_of(_call(answer, question), not_run(reason), is_error=True))
        change.save(answer)
        change.thread.turns.active().update(status=Turn.Status.READY, ready_at=timezone.now())
        change.turn_ready = True
        questions.close_question(change)
        _settle(question, Decision.NOBODY)
        return True
    return False


def _settle(question: OpenQuestion, decision: ApprovalRecord.Decision, by: str = "") -> None:
    ApprovalRecord.objects.filter(question=question["id"], decision=Decision.PENDING).update(
        decision=decision, decided_by=by, decided_at=timezone.now()
    )


def _open_question(change: Change, record: ApprovalRecord) -> OpenQuestion | None:
    question = change.thread.question
    return question if question and question["id"] == str(record.question) else None


def _call(answer: Message, question: OpenQuestion) -> ToolCallPart:
    return next(call for call in unanswered(answer.parts) if call["id"] == question["call"])
