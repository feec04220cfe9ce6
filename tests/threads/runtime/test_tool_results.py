import pytest

from sessions_core.agent import images
from sessions_core.tools import Source, ToolResult, tool
from tests.support.files import picture
from tests.threads.runtime.agent import call_to, results_in
from threads.actions.forks import fork_thread
from threads.actions.questions import answer
from threads.attachments.actions import discard, readable, sweep_uploads
from threads.attachments.models import Attachment
from threads.models import Thread
from threads.refusals import Conflict, NotFound

WEB = Source("Tides", "Twice a day.", url="https://example.com/tides")
BOOK = Source("Almanac", "High at noon.", file="f", page=3)


@pytest.fixture
def returning(live, owner, mail, settings, tmp_path):
    """Starts a turn whose model calls `report`, and gives the thread, its tab and the model's next call."""
    settings.MEDIA_ROOT = tmp_path

    async def start(result, times=1):
        @tool
        def report():
            return result

        thread = await live.thread(owner)
        tab = await live.tab(owner, thread)
        (await live.answering(tab, thread)).finish(calls=[call_to("report") for _ in range(times)])
        return thread, tab, await live.model.next_call()

    return start


async def results(live, thread, user):
    parts = (await live.look(thread, user)).messages[-1]["parts"]
    return [part for part in parts if part["type"] == "tool_result"]


async def test_sources_are_numbered_through_parallel_calls_and_a_pause(live, owner, returning):
    thread, tab, step = await returning(ToolResult("Found.", sources=[WEB, BOOK]), times=2)
    step.finish(calls=[call_to("ask_user", question="More?")])
    await tab.until(lambda: any(frame.get("question") for frame in tab.frames))
    question = (await live.look(thread, owner)).fields["question"]
    await live.do(answer, thread, owner, question["id"], "Yes")
    (await live.model.next_call()).finish(calls=[call_to("report")])
    [told] = results_in(await live.model.next_call())
    assert "[5] Tides (https://example.com/tides)\nTwice a day." in told
    assert "[6] Almanac (file f, page 3)\nHigh at noon." in told
    stored = await results(live, thread, owner)
    assert sorted(source["n"] for part in stored for source in part.get("sources", ())) == [1, 2, 3, 4, 5, 6]
    assert (stored[-1]["content"], "files" in stored[-1]) == ("Found.", False)
    assert stored[-1]["sources"] == [
        {"n": 5, "title": "Tides", "text": "Twice a day.", "url": WEB.url},
        {"n": 6, "title": "Almanac", "text": "High at noon.", "file": "f", "page": 3},
    ]


async def test_a_file_is_for_members_and_lasts_as_long_as_a_thread_holds_it(live, owner, ann, returning):
    thread, _tab, step = await returning(ToolResult("Made.", files=[("../a.csv", b"1,2")]))
    assert results_in(step) == ['Made.\n\nFiles attached to the thread: ".._a.csv".']
    [file] = (await results(live, thread, owner))[0]["files"]
    with pytest.raises(NotFound):
        await live.do(readable, file["id"], ann)
    with pytest.raises(Conflict):
        await live.do(discard, file["id"], owner)

    fork = (await live.do(fork_thread, thread, owner)).thread_id
    await live.do(Thread.objects.filter(id=thread).delete)
    await live.do(sweep_uploads)
    with (await live.do(readable, file["id"], owner)).file.open() as content:
        assert content.read() == b"1,2"
    await live.do(Thread.objects.filter(id=fork).delete)
    await live.do(sweep_uploads)
    assert not await live.do(Attachment.objects.exists)


async def test_the_model_sees_the_latest_images_and_later_requests_begin_alike(
    live, owner, returning, monkeypatch
):
    monkeypatch.setattr(images, "MOST", 2)
    thread, tab, first = await returning(ToolResult("Drawn.", files=[("chart.png", picture())]))
    [image] = first.request.conversation[-1].images
    assert (image.name, image.media_type, image.data[:2]) == ("chart.png", "image/jpeg", b"\xff\xd8")
    first.finish()
    await tab.sees_idle(thread)

    (await live.answering(tab, thread, "Again")).finish(calls=[call_to("report")])
    second = await live.model.next_call()
    assert second.request.conversation[:2] == first.request.conversation
    second.finish(calls=[call_to("report")])
    steps = [said for said in (await live.model.next_call()).request.conversation if hasattr(said, "calls")]
    assert [len(step.images) for step in steps] == [0, 1, 1]
    assert steps[0].results[0]["content"].endswith('but you don\'t: "chart.png".]')
    assert "only the latest" in (await live.look(thread, owner)).messages[-1]["parts"][-1]["text"]


async def test_what_is_beyond_a_limit_is_named_and_the_rest_is_kept(live, owner, returning, settings):
    settings.AGENTSITE_UPLOAD_MEGABYTES = 0
    long = Source("Long", "\0" * 100_000, url=WEB.url)
    thread, _tab, step = await returning(ToolResult("Made.", [("big", b"x")] * 11, [WEB, *[long] * 50]))
    [told], [part] = results_in(step), await results(live, thread, owner)
    for note in ("“big” was left out. A file holds", "Files left out: 1.", "Sources left out: 1."):
        assert note in part["content"]
    assert (part["sources"][0]["text"], len(part["sources"]), "files" in part) == (WEB.text, 50, False)
    assert (told.count("[Cut off here"), "\0" in told, len(told) < 56_000) == (49, False, True)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Source("No place"),
        lambda: Source("Both", url=WEB.url, file="f"),
        lambda: Source("Script", url="javascript:alert(1)"),
        lambda: Source("Page", file="f", page=0),
        lambda: ToolResult(None),
        lambda: ToolResult("", files=[("a.txt", "not bytes")]),
        lambda: ToolResult("", sources=[{"title": "A dict"}]),
    ],
)
def test_a_malformed_result_is_refused_where_it_is_made(make):
    with pytest.raises((TypeError, ValueError), match=r"source|result"):
        make()
