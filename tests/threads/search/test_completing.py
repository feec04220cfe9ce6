"""Numbers, files, and every match in one thread."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.base import ContentFile

from tests.support.stored import Running, answering
from tests.threads.api.team import Team
from tests.threads.search.test_finding import found, search, told
from threads.actions import reindexing as indexing
from threads.actions.forks import fork_thread
from threads.actions.prompts import prompt
from threads.actions.threads import update_thread
from threads.attachments.models import Attachment
from threads.models import SearchEntry


def complete():
    while list(indexing.completing()):
        pass
    assert not SearchEntry.objects.filter(whole=None).exists()


def hits(match):
    return [segment["text"] for segment in match.snippet if segment["hit"]]


@pytest.fixture
def attached(owner, thread, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    file = Attachment(author=owner, name="budget.txt", size=1, kind="text")
    file.extract.save("extract", ContentFile(("filler " * 5_000 + "The walrus costs 1,250.").encode()))
    prompt(thread, owner, "Read this", attachments=[file.id])
    Running(thread).finish()
    return file


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("1,250", "1250"),
        ("1250", "1,250"),
        ("1.250.000", "1250000"),
        ("1\u202f250", "1,250"),
        ("1’250", "1250"),
        ("1,25,000", "125000"),
        ("1,250", "250"),
        ("1,250", "1,250"),
    ],
)
def test_a_number_is_found_however_its_digits_are_grouped(owner, written, typed):
    thread = told(owner, f"It costs ${written}, they say")
    told(owner, "It costs 12.50, or 1,25")
    (match,) = search(owner, f"costs {typed}")
    assert str(match.thread.id) == thread
    assert hits(match)[1] in (" ".join(written.split()), typed)


def test_a_number_is_found_in_a_title_and_in_a_streaming_answer(owner, thread):
    titled = told(owner, "Hi", title="The 1,250 plan")
    answering(thread, owner, "About 1,250")
    assert found(owner, "1250") == [titled, thread]


def test_what_an_older_version_indexed_is_completed_in_batches(owner, thread, attached, monkeypatch):
    monkeypatch.setattr(indexing, "BATCH", 2)
    old = told(owner, "It was 7,500", title="The 3,000 plan")
    SearchEntry.objects.all().delete()
    import_module("threads.migrations.0004_index_stored_threads").index_stored_threads(apps, None)
    assert (found(owner, "7500"), found(owner, "7,500")) == ([], [old])

    list(indexing.completing())
    assert SearchEntry.objects.filter(whole=True).count() == 2
    complete()
    assert [found(owner, word) for word in ("7500", "3000", "walrus")] == [[old], [old], [thread]]


def test_text_that_changes_while_its_entry_is_completed_keeps_its_new_words(owner, monkeypatch):
    thread, writing = told(owner, "Hi", title="Old 1,000"), indexing.writing
    SearchEntry.objects.update(whole=None, terms="")

    def renaming_first():
        update_thread(thread, owner, title="New")
        return writing()

    monkeypatch.setattr(indexing, "writing", renaming_first)
    complete()
    assert (found(owner, "old"), found(owner, "new")) == ([], [thread])


def test_a_file_is_found_by_its_name_at_once_and_then_by_its_text(owner, ann, thread, attached):
    assert found(owner, "budget") == [thread]
    complete()
    (match,) = search(owner, "walrus 1250")
    assert (match.shape()["file"], hits(match)) == ("budget.txt", ["walrus", "1,250"])
    assert "file" not in search(owner, "read")[0].shape()
    assert found(ann, "walrus") == []

    fork = fork_thread(thread, owner).thread_id
    complete()
    assert set(found(owner, "walrus")) == {thread, str(fork)}


def test_a_missing_file_holds_up_nothing(owner, thread, attached, caplog):
    attached.extract.storage.delete(attached.extract.name)
    complete()
    assert found(owner, "budget") == [thread]
    assert str(attached.id) in caplog.text


def test_every_match_in_a_thread_is_listed_from_the_latest_back(db):
    team = Team.create()
    team.ask("red fox", "a red hen")
    team.ask("blue", "The fox is red")
    team.ask("plans", "red foxes", finish=False)
    told(team.viewer.user, "red fox")

    def positions(words):
        pages = team.viewer.pages(f"{team.path}matches/?search={words}&limit=2")
        return [match["position"] for page in pages for match in page]

    assert positions("red+fox") == [5, 3, 0]
    assert positions("hen+blue") == [2, 1]
    assert positions("plans") == [4]
    assert positions("absent") == positions("") == []
    assert team.viewer.send("GET", f"{team.path}matches/?search=red&limit=1").json()["count"] == 4
