from threads.runtime import live_sessions as census


async def test_sessions_with_a_turn_are_published_before_those_with_more_leases(live, owner, monkeypatch):
    monkeypatch.setattr(census, "MOST_SESSIONS", 2)
    quiet, watched, busy = [await live.thread(owner) for _ in range(3)]
    tab = await live.tab(owner, quiet, watched, busy)
    for _ in range(2):
        await live.tab(owner, watched)
    await live.answering(tab, busy)
    busiest, count = census.list_sessions(live.runtime.registry)
    assert ([session["thread"] for session in busiest], count) == ([busy, watched], 3)
