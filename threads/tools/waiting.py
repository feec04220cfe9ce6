"""The tool `wait`. `threads.actions.sleeping` ends the sleeps that it begins."""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Annotated

from pydantic import Field

from sessions_core.tools import from_function
from sessions_core.tools.tool import Suspend, Tool, ToolError
from threads import times
from threads.actions.sleeping import sleeping_turns, told, zone_of
from threads.log.overlay import overlay
from threads.log.transactions import reading
from threads.models import Message, Thread
from threads.runtime.turn_call import TurnCall

LONGEST = timedelta(days=30)
MOST_IN_AN_ANSWER = 20
MOST_OF_A_PERSON = 100


async def wait(
    call: TurnCall,
    seconds: Annotated[float, Field(ge=1, le=LONGEST.total_seconds())] | None = None,
    until: Annotated[str, Field(max_length=40)] | None = None,
) -> str:
    """Sleep for up to 30 days, then go on: to remind, or to check something later. First say what for.

    Give `seconds`, or `until` in the user's time zone: 2031-05-17T09:00, or 09:00 for the next such time.
    """
    zone = await call.lanes.read(_admit, call.thread_id)
    now = datetime.now(UTC)
    if seconds is not None and not until:
        moment = now + timedelta(seconds=seconds)
    elif until and seconds is None:
        moment = moment_of(until, now, zone)
    else:
        raise ToolError("Give either seconds or until.")
    raise Suspend(times.as_stored(moment))


def moment_of(text: str, now: datetime, zone: tzinfo) -> datetime:
    try:
        moment = _parse(text, now, zone).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ToolError("until must be a time such as 2031-05-17T09:00 or 09:00.") from None
    if not now < moment <= now + LONGEST:
        raise ToolError(f"until must be within the next {LONGEST.days} days. It is now {told(now, zone)}.")
    return moment


def _parse(text: str, now: datetime, zone: tzinfo) -> datetime:
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=zone)
    if ":" not in text:  # A bare number would pass for an hour.
        raise ValueError(text)
    clock = time.fromisoformat(text)
    zone = clock.tzinfo or zone
    today = datetime.combine(now.astimezone(zone).date(), clock, zone)
    return today if today > now else today + timedelta(days=1)


def _admit(thread_id: str) -> tzinfo:
    """The time zone of the turn's person, if the turn may sleep once more."""
    with reading():
        answer = Message.objects.filter(thread_id=thread_id).streaming().select_related("turn").first()
        if answer is None or answer.turn is None:
            raise ToolError("The turn has ended.")
        results = [part for part in overlay(answer).parts if part["type"] == "tool_result"]
        if sum(part["name"] == "wait" and not part["is_error"] for part in results) >= MOST_IN_AN_ANSWER:
            raise ToolError(
                f"One answer may sleep {MOST_IN_AN_ANSWER} times. Tell the user how things stand."
            )
        if sleeping_turns([answer.turn.user_id]).count() >= MOST_OF_A_PERSON:
            raise ToolError(f"The user has {MOST_OF_A_PERSON} sleeping threads, which is the limit. Say so.")
        return zone_of(answer.turn.user_id)


TOOL = from_function(wait, repeatable=True)


def tools_in(thread: Thread | None) -> list[Tool]:
    """A subagent's parent would hold its session meanwhile, and a second model would wait for the first."""
    return [] if thread and (thread.parent_id or thread.comparison) else [TOOL]
