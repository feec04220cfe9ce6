"""Records what was used, in the transaction that ends or pauses a turn, so that no ending escapes it."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.utils import timezone

from sessions_core.model import Usage
from threads import times
from threads.hooks import TurnEnd
from threads.log.transactions import writing
from threads.models import Message, Thread, Turn
from threads.models.prepared import Prepared
from threads.models.providers import cache_prices_of, prices_of
from threads.runtime.metering import SideRequest
from threads.usage import estimates
from threads.usage.models import UsageRecord

PRICED_TOKENS = 1_000_000

_of_the_day = Prepared(lambda turn, day: UsageRecord.objects.filter(turn=turn, day=day))


def record_turn(end: TurnEnd) -> None:
    thread, turn, reason, used = end.change.thread, end.turn, end.reason or "", end.used
    if turn.claimed_at is None:
        return
    if used is None:
        UsageRecord.objects.filter(turn=turn.id).update(reason=reason)
        return
    now, kind = timezone.now(), "subagent" if thread.parent_id else "turn"
    day = times.local(now).date()
    record = _of_the_day.first(turn.id, day) or UsageRecord(
        user_id=turn.user_id, thread=turn.thread_id, turn=turn.id, kind=kind, day=day
    )
    if _has_unreported(end.answer, reason, used):
        reported, used = used, _at_least_the_estimate(thread, turn, end.answer, used)
        record.estimated |= used != reported
    turn.count(used)
    record.model, record.reason = turn.model, reason
    record.seconds += max((now - turn.claimed_at).total_seconds(), 0)
    _add(record, used)


def record_side_request(request: SideRequest, **signal: Any) -> None:
    record = UsageRecord(
        user_id=request.user_id,
        thread=request.thread_id,
        kind=request.kind,
        day=times.today(),
        model=request.model,
        estimated=request.estimated,
        seconds=request.seconds,
    )
    with writing():
        _add(record, request.used)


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
