import json

import pytest
from django.utils import timezone

from tests.threads.transfer.samples import branch, bring, chatgpt, claude, encoded, texts, thread_of, zipped
from threads.actions.prompts import prompt
from threads.actions.threads import delete_thread
from threads.models import Thread
from threads.refusals import Refusal
from threads.transfer import importer, records

GOOD = encoded([claude("Q", "A")])


def test_importing_again_adds_only_what_is_new_and_tells_viewers(ann):
    bring(ann, [claude("Q", "A")])
    seq = thread_of(ann, "Bread").seq
    assert bring(ann, [claude("Q", "A")]).unchanged == 1
    assert thread_of(ann, "Bread").seq == seq
    report = bring(ann, [claude("Q", "A", "R", "B")])
    assert (report.extended, report.messages, texts(ann, "Bread")) == (1, 2, ["Q", "A", "R", "B"])
    assert thread_of(ann, "Bread").events.get(seq=seq + 1).type == "branch.changed"


def test_a_thread_that_is_busy_here_keeps_its_branch_and_gets_the_news_as_a_version(ann):
    bring(ann, [claude("Q", "A")])
    prompt(thread_of(ann, "Bread").id, ann.user, "Here")
    before = thread_of(ann, "Bread")
    bring(ann, [claude("Q", "A", "There", "B")])
    after = thread_of(ann, "Bread")
    assert (after.status, after.generation, after.active_at) == ("busy", before.generation, before.active_at)
    assert [(m.text, m.versions) for m in branch(ann, "Bread")] == [("Q", 1), ("A", 1), ("Here", 2), ("", 1)]
    assert after.messages.get(version=2).text == "There"


def test_an_import_that_stopped_halfway_is_completed_by_the_next(ann, monkeypatch):
    numbers, add_messages = [str(number) for number in range(250)], importer.add_messages
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(importer, "add_messages", lambda *arguments: add_messages(*arguments) / 0)
        bring(ann, [claude(*numbers)])
    assert bring(ann, [claude(*numbers)]).messages == 250 - importer.BATCH_MESSAGES
    assert [(m.position, m.text) for m in branch(ann, "Bread")] == list(enumerate(numbers))


def test_a_deleted_thread_is_imported_anew(ann):
    bring(ann, GOOD)
    delete_thread(thread_of(ann, "Bread").id, ann.user)
    assert (bring(ann, GOOD).added, texts(ann, "Bread")) == (1, ["Q", "A"])


@pytest.mark.parametrize(
    "content",
    [
        GOOD.decode().encode("utf-16"),
        GOOD.decode().encode("utf-8-sig"),
        zipped({"notes.json": b"{torn", "inner.zip": zipped({"../x/conversations-001.json": GOOD})}),
    ],
    ids=["utf-16", "bom", "zips"],
)
def test_the_wrapping_makes_no_difference(ann, content):
    bring(ann, content)
    assert texts(ann, "Bread") == ["Q", "A"]


@pytest.mark.parametrize("block", [13, 17, 29, 4096])
def test_nul_and_lone_surrogates_are_replaced_wherever_a_block_ends(ann, monkeypatch, block):
    monkeypatch.setattr(records, "BLOCK", block)
    bring(ann, [claude("a\0\ud800é\udc00😀\\ud800\\😀" * 20)])
    assert texts(ann, "Bread") == ["a��é�😀\\ud800\\😀" * 20]


@pytest.mark.parametrize("time", [10**30, -1, 9e10, "0001-01-01T00:00+23:00", "9999-12-31", "soon", "²", []])
def test_an_absurd_date_is_replaced(ann, time):
    bring(ann, [chatgpt(("q", None, "user", "Q", {"create_time": time}))])
    assert branch(ann, "Tides")[0].created_at.year >= 2023
    assert thread_of(ann, "Tides").active_at <= timezone.now()


def test_broken_conversations_are_named_and_the_rest_comes_in(ann, monkeypatch):
    monkeypatch.setattr(records, "RECORD_MEGABYTES", 1)
    circle = chatgpt(("a", "b", "user", "A"), ("b", "a", "user", "B"), title="Circle")
    broken = [circle, {"title": "Torn\x1b", "mapping": 7}, None, claude("x" * 2**20, title="Huge")]
    report = bring(ann, [*broken, claude("Q")])
    names = [note.partition(":")[0] for note in report.notes]
    assert names == ["“Circle”", "“Torn ”", "“Conversation 3”", "“Huge”"]
    assert (report.skipped, Thread.objects.get().title) == (4, "Bread")


def variations(value):
    """The value, with each thing in it replaced in turn by things of other types."""
    yield from (None, 7, "x", [[]], {"x": {}})
    if isinstance(value, dict):
        yield from (value | {key: other} for key in value for other in variations(value[key]))
    elif isinstance(value, list) and value:
        yield from ([*value[:-1], other] for other in variations(value[-1]))


def test_no_value_of_the_wrong_type_ends_an_import(team):
    team.ask("Q", "A")
    own = json.loads(team.owner.send("GET", f"{team.path}export.json").content)
    chats = [c for one in (own, claude("Q"), chatgpt(("q", None, "user", "Q"))) for c in variations(one)]
    assert bring(team.outsider, chats).done == len(chats)


REFUSED = {
    "is empty": b"",
    "neither a zip nor JSON": b"name,age\nAnn,3\n",
    "which begins with": b"```json\n" + GOOD + b"\n```",
    "holds no conversation": {"hello": 1},
    "JSON ends too soon": GOOD[:-1] + b', {"name": "Cu',
    "not valid JSON": GOOD + b"]",
    "zip is cut off": zipped({"conversations.json": GOOD})[:-30],
    "conversations-1.json.*cut off": zipped({"conversations-0.json": GOOD, "conversations-1.json": b"[{"}),
    "200 deep": b"[" * 100_000,
    "at most 2 MB": zipped({"a.json": GOOD, "b.zip": zipped({"bomb": bytes(3 * 2**20)})}),
    "One value": b'["' + b"x" * (3 * 2**19),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause_and_stores_nothing(ann, settings, monkeypatch, cause):
    settings.AGENTSITE_IMPORT_MEGABYTES = 2
    monkeypatch.setattr(records, "VALUE_MEGABYTES", 1)
    with pytest.raises(Refusal, match=cause):
        bring(ann, REFUSED[cause])
    assert not Thread.objects.exists()
