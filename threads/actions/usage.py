"""Records what was used, in the transaction that ends or pauses a turn, so that no ending escapes it."""

from dataclasses import replace
from decimal import Decimal

from django.utils import timezone

from sessions_core.model import Usage
from sessions_core.ports import Outcome
from threads.actions import estimates
from threads.log.change import Change
from threads.log.transactions import writing
from threads.models import Message, Thread, Turn, UsageRecord
from threads.models.prepared import Prepared
from threads.models.providers import cache_prices_of, prices_of

PRICED_TOKENS = 1_000_000

_of_the_day = Prepared(lambda turn, day: UsageRecord.objects.filter(turn=turn, day=day))


def record_turn(change: Change, turn: Turn, answer: Message, outcome: Outcome | Usage) -> None:
    """Count the run that is ending, before the turn leaves its status. A pause has only a `Usage`."""
    reason, used = (outcome.reason, outcome.usage) if isinstance(outcome, Outcome) else ("", outcome)
    if turn.claimed_at is None:
        return
    if turn.status != Turn.Status.RUNNING:
        UsageRecord.objects.filter(turn=turn.id).update(reason=reason)
        return
    now, kind = timezone.now(), "subagent" if change.thread.parent_id else "turn"
    record = _of_the_day.first(turn.id, timezone.localdate(now)) or UsageRecord(
        user_id=turn.user_id, thread=turn.thread_id, turn=turn.id, kind=kind
    )
    if _has_unreported(answer, reason, used):
        reported, used = used, _at_least_the_estimate(change.thread, turn, answer, used)
        record.estimated |= used != reported
    turn.count(used)
    record.model, record.reason = turn.model, reason
    record.seconds += max((now - turn.claimed_at).total_seconds(), 0)
    _add(record, used)


def record_request(record: UsageRecord, used: Usage) -> None:
    """Count a request that is no step of a turn."""
    with writing():
        _add(record, used)


def _has_unreported(answer: Message, reason: str, reported: Usage) -> bool:
    if reason == "error":  # A request that failed before its first token is free.
        work = answer.work
        return bool(work) and (work[-1]["type"] != "tool_result" or reported == Usage())
    return reported == Usage()


def _at_least_the_estimate(thread: Thread, turn: Turn, answer: Message, reported: Usage) -> Usage:
    """The estimate covers the whole turn, of which the runs before a pause are counted already."""
    whole = estimates.of_turn(thread, turn, answer)
    return replace(
        reported,
        input_tokens=max(reported.input_tokens, whole.input_tokens - turn.input_tokens),
        output_tokens=max(reported.output_tokens, whole.output_tokens - turn.output_tokens),
    )


def _add(record: UsageRecord, used: Usage) -> None:
    record.input_tokens += used.input_tokens
    record.output_tokens += used.output_tokens
    record.cache_read_tokens += used.cache_read_tokens
    record.cache_write_tokens += used.cache_write_tokens
    if (cost := _cost(record.model, used)) is not None:
        record.cost = (record.cost or 0) + cost
    record.save()


def _cost(model: str, used: Usage) -> Decimal | None:
    if (prices := prices_of(model)) is None:
        return None
    cached = used.cache_read_tokens + used.cache_write_tokens
    cost = max(used.input_tokens - cached, 0) * prices[0] + used.output_tokens * prices[1]
    if cached:
        read_price, write_price = cache_prices_of(model, prices[0])
        cost += used.cache_read_tokens * read_price + used.cache_write_tokens * write_price
    return cost / PRICED_TOKENS
