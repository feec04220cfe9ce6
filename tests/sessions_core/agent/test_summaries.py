import asyncio

import pytest

from sessions_core.agent.summaries import NothingToSummarize, Summarizer, fold
from sessions_core.model import ContextExceededError, ModelError
from sessions_core.ports import Summary, SummaryInput, Superseded
from tests.sessions_core.host import begin, entry, settle


class Store:
    """One thread's active branch and its latest summary."""

    def __init__(self):
        self.branch = [entry("1", "user", "first")]
        self.summary = None

    async def read(self, thread_id):
        covered = self.ids().index(self.summary.through) + 1 if self.summary else 0
        return SummaryInput(self.summary, self.branch[covered:])

    async def store(self, thread_id, summary, model, provisional):
        if summary.through not in self.ids():
            raise Superseded
        self.summary = summary
        return summary

    def ids(self):
        return [message.id for message in self.branch]


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def summarize(host, store, model):
    summarizer = Summarizer(host.registry, store)
    return lambda: begin(summarizer.summarize("t", model))


async def reply(model, answer):
    """Answer or fail the next request, and return its question."""
    call = await model.next_call(background=True)
    (call.fail if isinstance(answer, Exception) else call.answer)(answer)
    await settle()
    return call.request.conversation[0].text


@pytest.mark.parametrize("others", [0, 1])
@pytest.mark.parametrize("end", ["success", "failure", "cancellation"])
async def test_a_summary_holds_its_own_lease_and_gives_it_back(host, model, summarize, end, others):
    for _ in range(others):
        await host.hold()
    summary = await summarize()
    assert host.refs() == {"t": others + 1}
    if end == "cancellation":
        summary.cancel()
    else:
        await reply(model, "Short." if end == "success" else ModelError("down", "It is down."))
    (result,) = await asyncio.gather(summary, return_exceptions=True)
    await settle()
    expected = {"success": Summary, "failure": ModelError, "cancellation": asyncio.CancelledError}
    assert isinstance(result, expected[end])
    assert model.calls[0].is_closed
    assert (host.refs(), len(host.running())) == ({"t": 1} if others else {}, others)


async def test_overlapping_and_later_callers_share_one_request(model, summarize):
    summaries = [await summarize() for _ in range(3)]
    await reply(model, "Short.")
    summaries.append(await summarize())
    assert len(model.calls) == 1
    assert await asyncio.gather(*summaries) == [Summary("Short.", "1")] * 4


async def test_a_cancelled_caller_leaves_the_others_their_summary(model, summarize):
    leaver, stayer = await summarize(), await summarize()
    leaver.cancel()
    await settle()
    await reply(model, "Short.")
    assert stayer.result() == Summary("Short.", "1")


async def test_a_summary_names_what_it_read_and_a_later_caller_gets_the_rest(model, store, summarize):
    early = await summarize()
    store.branch.append(entry("2", "assistant", "second"))
    late = await summarize()
    await reply(model, "One.")
    assert await early == Summary("One.", "1")
    assert not late.done()
    question = await reply(model, "Two.")
    assert await late == Summary("Two.", "2")
    assert [word in question for word in ("One.", "second", "first")] == [True, True, False]


async def test_an_edit_drops_the_summary_under_way_but_not_one_asked_for_afterwards(model, store, summarize):
    early = await summarize()
    store.branch = [entry("2", "user", "edited")]
    late = await summarize()
    await reply(model, "Stale.")
    assert (type(early.exception()), store.summary, late.done()) == (Superseded, None, False)
    assert "edited" in await reply(model, "Fresh.")
    assert await late == Summary("Fresh.", "2")


@pytest.mark.parametrize("branch", [[], [entry("1", "assistant", " ")]])
async def test_a_thread_with_no_text_is_not_sent_to_the_model(model, store, summarize, branch):
    store.branch = branch
    assert isinstance((await summarize()).exception(), NothingToSummarize)
    assert model.calls == []


async def test_a_long_text_is_folded_in_slices_that_each_build_on_the_last(model):
    model.context_tokens = 1_000
    folding = await begin(fold(model, "", "α" * 1_000 + "β" * 1_000 + "γ"))
    questions = [await reply(model, f"Part {number}.") for number in (1, 2, 3)]
    assert await folding == "Part 3."
    counts = [[question.count(letter) for letter in "αβγ"] for question in questions]
    assert counts == [[1_000, 0, 0], [0, 1_000, 0], [0, 0, 1]]
    assert "Part 1." in questions[1]
    assert "Part 2." in questions[2]


async def test_an_exceeded_window_halves_the_slice_and_skips_nothing(model):
    folding = await begin(fold(model, "", "§" * 3_000))
    answers = [ContextExceededError("Too long."), "Half.", "All."]
    assert [(await reply(model, answer)).count("§") for answer in answers] == [3_000, 1_500, 1_500]
    assert await folding == "All."


async def test_a_window_too_small_for_any_slice_is_an_error(model):
    folding = await begin(fold(model, "", "§" * 1_200))
    for _ in range(2):
        await reply(model, ContextExceededError("Too long."))
    assert isinstance(folding.exception(), ContextExceededError)
