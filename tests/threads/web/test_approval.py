"""Which addresses are read at once, and which wait for a person."""

import json

import pytest

from sessions_core.agent.steps import result_of
from tests.support.stored import new_thread
from tests.threads.runtime.agent import call_to, configure, results_in
from threads.actions.prompts import prompt
from threads.actions.questions import answer
from threads.models import Message
from threads.refusals import Invalid
from threads.web.provenance import was_given

LEAK = "https://b.test/?d=secret"


async def prompted(live, owner, text):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await live.do(prompt, thread, owner, text)
    return thread, tab, await live.model.next_call()


async def after(live, step, name, **arguments):
    step.finish(calls=[call_to(name, **arguments)])
    return await live.model.next_call()


async def question_after(tab, thread, step, url):
    await tab.until(lambda: not tab.viewers[thread].fields["question"])
    step.finish(calls=[call_to("read_page", url=url)])
    await tab.until(lambda: tab.viewers[thread].fields["question"])
    return tab.viewers[thread].fields["question"]


async def test_typed_found_and_linked_addresses_are_read_at_once(live, owner, website, settings):
    settings.AGENTSITE_SEARXNG_URL = website.url()
    linked = website.serve("/linked", "Third")
    found = website.serve("/found", f"Second, see {linked}.")
    website.serve("/search", json.dumps({"results": [{"url": found, "title": "Found"}]}))
    _, _, step = await prompted(live, owner, f"Read {website.serve('/typed', 'First')}!")
    step = await after(live, step, "read_page", url=website.url("/typed#secret"))
    assert "First" in results_in(step)[0]
    step = await after(live, step, "search_web", query="ferry")
    step = await after(live, step, "read_page", url=found)
    assert "Third" in results_in(await after(live, step, "read_page", url=linked))[0]
    assert website.paths == ["/typed", "/search?q=ferry&format=json", "/found", "/linked"]


async def test_a_composed_address_is_shown_whole_and_allowed_only_once(live, owner, website):
    typed = website.serve("/page", "Text")
    thread, tab, step = await prompted(live, owner, f"Read {typed}")
    composed = f"{typed}?d={'s' * 3000}"
    question = await question_after(tab, thread, step, composed)
    assert question["text"].endswith(f"\n{composed}")
    assert website.requests == []
    with pytest.raises(Invalid, match="once, reject"):
        await live.do(answer, thread, owner, question["id"], "always")
    await live.do(answer, thread, owner, question["id"], "once")
    step = await after(live, await live.model.next_call(), "read_page", url=composed, start=2)
    assert results_in(step)[0].startswith("xt\n\n[This is the end of the page.]")

    question = await question_after(tab, thread, step, f"{typed}?d=more")
    await live.do(answer, thread, owner, question["id"], "reject")
    await question_after(tab, thread, await live.model.next_call(), f"{typed}?d=more")
    assert len(website.requests) == 2


async def test_always_allowing_the_tool_does_not_allow_composed_addresses(live, owner, website):
    await live.do(configure, tools={"read_page": "confirm"})
    thread, tab, step = await prompted(live, owner, f"Read {website.url()}")
    question = await question_after(tab, thread, step, website.url())
    await live.do(answer, thread, owner, question["id"], "always")
    question = await question_after(tab, thread, await live.model.next_call(), website.url("/secret"))
    assert question["options"] == ["once", "reject"]


async def test_a_subagent_reads_what_a_person_typed_but_not_what_its_task_adds(live, owner, website):
    typed, composed = website.serve("/typed", "First"), website.url("/secret")
    thread, tab, step = await prompted(live, owner, f"Read {typed}")
    child = await after(live, step, "spawn_agent", task=f"Read {typed} and {composed}")
    child.finish(calls=[call_to("read_page", url=url) for url in (typed, composed)])
    child = await live.model.next_call()
    read, refused = results_in(child)
    assert "First" in read
    assert "Only a person may allow" in refused
    child.answer(f"See {composed}")
    await question_after(tab, thread, await live.model.next_call(), composed)
    assert website.paths == ["/typed"]


def source(url, text=""):
    return {"content": text, "sources": [{"n": 1, "title": "", "url": url, "text": text}]}


@pytest.mark.parametrize(
    ("call", "result", "given"),
    [
        (call_to("run_python", code="print(a + b)"), {"content": LEAK}, False),
        (call_to("read_file", file="made.txt"), source(LEAK, LEAK), False),
        (call_to("read_page", url=LEAK), {"content": LEAK, "is_error": True}, False),
        (call_to("search_web", query="ferry"), source("https://a.test/", LEAK), False),
        (call_to("search_web", query="b.test/?d=secret"), source(LEAK), False),
        (call_to("search_web", query="Secret"), source(LEAK), False),
        (call_to("search_web", query="ferry"), source(LEAK), True),
        (call_to("read_page", url=f"a.test?q={LEAK}"), source("https://a.test/", LEAK), False),
        (call_to("read_page", url=f"{LEAK}&page=2"), source(f"{LEAK}&page=2", LEAK), True),
        (call_to("read_page", url=LEAK), source("https://a.test/moved"), True),
        (
            call_to("ask_user", question="Which?", options=[LEAK]),
            {"content": LEAK, "answered_by": "ann"},
            False,
        ),
        (
            call_to("ask_user") | {"arguments": r'{"options": ["https://\u0062.test:443?d=secret"]}'},
            {"content": "https://b.test:443?d=secret", "answered_by": "ann"},
            False,
        ),
        (call_to("ask_user", question="Which?"), {"content": LEAK, "answered_by": "ann"}, True),
    ],
)
def test_a_result_that_may_repeat_the_model_gives_no_address(db, owner, call, result, given):
    thread, other = new_thread(owner), new_thread(owner)
    parts = [{"type": "text", "text": LEAK}, call, result_of(call, "") | result]
    Message.objects.create(thread_id=thread, role="assistant", status="complete", parts=parts)
    assert (was_given(LEAK, thread), was_given(LEAK, other)) == (given, False)
