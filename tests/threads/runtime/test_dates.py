from datetime import UTC, datetime, timedelta

import pytest

from tests.support.stored import share
from tests.threads.runtime.agent import call_to
from threads.actions import zones
from threads.actions.branches import regenerate
from threads.actions.prompts import prompt
from threads.models import Message

LATE = datetime(2031, 3, 4, 23, 30, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    """When messages are made. The runtime keeps the real time."""
    now = [LATE]
    monkeypatch.setattr(Message._meta.get_field("created_at"), "get_default", lambda: now[0])
    return now


async def answered(live):
    call = await live.model.next_call()
    call.answer("Fine.")
    await live.refs_become({})
    return call.request


async def asked(live, thread, user, timezone=None):
    await live.do(prompt, thread, user, "When?", timezone=timezone)
    return await answered(live)


async def test_each_request_begins_with_the_last_across_midnight_and_zones(
    live, owner, django_user_model, clock
):
    thread = await live.thread(owner)
    editor = await live.do(django_user_model.objects.create_user, "bea")
    await live.do(share, thread, owner, editor)
    first = await asked(live, thread, owner, "Europe/London")
    same = await asked(live, thread, owner, "Europe/London")
    other = await asked(live, thread, editor, "Asia/Tokyo")
    clock[0] += timedelta(hours=1)
    later = await asked(live, thread, owner)

    assert "Today is Tuesday, 2031-03-04 in Europe/London, the user's last known time zone." in first.system
    assert same.conversation[-1].text == "owner: When?"
    assert other.conversation[-1].text.startswith("[Today is Wednesday, 2031-03-05 in Asia/Tokyo,")
    assert later.conversation[-1].text.startswith("[Today is Wednesday, 2031-03-05 in Europe/London,")
    for request in (first, same, other):
        assert request.system == later.system
        assert request.conversation == later.conversation[: len(request.conversation)]


async def test_an_unknown_zone_costs_no_prompt_and_the_sites_stands_in(live, owner, clock, settings):
    settings.TIME_ZONE = "Asia/Kolkata"
    request = await asked(live, await live.thread(owner), owner, "../Mars/Olympus")
    assert "2031-03-05 in Asia/Kolkata, the site's time zone." in request.system
    assert await live.do(zones.last_known, owner.pk) is None


async def test_an_answer_that_is_regenerated_days_later_knows_that_day(live, owner, clock):
    thread = await live.thread(owner)
    await asked(live, thread, owner, "Europe/London")
    before = await asked(live, thread, owner)
    clock[0] += timedelta(days=3)
    await live.do(regenerate, thread, owner, (await live.look(thread, owner)).messages[-1]["id"])
    again = await answered(live)
    assert (again.system, again.conversation[:-1]) == (before.system, before.conversation[:-1])
    assert again.conversation[-1].text.startswith("[Today is Friday, 2031-03-07 in Europe/London,")


async def test_a_subagent_knows_the_zone_that_the_socket_was_given(live, owner, clock):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await tab.ask("prompt", thread, text="Go", timezone="Asia/Tokyo")
    (await live.model.next_call()).finish(calls=[call_to("spawn_agent", task="Look")])
    assert "2031-03-05 in Asia/Tokyo" in (await live.model.next_call()).request.system
