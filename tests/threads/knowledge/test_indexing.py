"""The children's work, done here by hand, on both databases."""

from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone

from tests.support.files import manual, zipped
from tests.support.model_server import meaning_of
from threads.knowledge import actions, limits
from threads.knowledge.embedding import EmbeddingFault
from threads.knowledge.indexing import queue, reading, worker
from threads.knowledge.models import Block, Document
from threads.knowledge.search.service import Searcher
from threads.projects.actions import create_project, delete_project
from threads.projects.members import set_project_member
from threads.refusals import Forbidden, Invalid, NotFound, TooLarge


class Topics:
    def passages(self, texts):
        return [*map(meaning_of, texts)]

    query = staticmethod(meaning_of)


class Office:
    def __init__(self, user):
        self.user, self.id, self.searcher = user, create_project(user, "Office").project_id, Searcher()

    def add(self, name, content, **options):
        return actions.add_file(self.id, self.user, name, BytesIO(content), **options)

    def files(self):
        worker.read_waiting()
        return sorted((each.name, each.status) for each in Document.objects.listed().filter(project=self.id))

    def find(self, query):
        found = self.searcher.search({"project": str(self.id), "attachments": [], "query": query, "limit": 5})
        return [(hit["name"], hit["page"], hit["text"][-26:]) for hit in found["hits"]]


@pytest.fixture
def office(owner):
    return Office(owner)


@pytest.fixture
def with_model(settings, monkeypatch):
    settings.AGENTSITE_EMBEDDING_MODEL = "openai:one"
    for module in ("indexing.vectors", "search.service"):
        monkeypatch.setattr(f"threads.knowledge.{module}.load", lambda model: Topics())


def test_a_fact_is_found_on_its_page_and_only_in_its_project(office):
    office.add("manual.pdf", manual(40, {37: "The fuse is in the cellar."}))
    assert office.files() == [("manual.pdf", "ready")]
    assert office.find("where is the fuse")[0] == ("manual.pdf", 37, "The fuse is in the cellar.")
    assert Office(office.user).find("fuse") == []


def test_words_are_found_at_once_meaning_later_and_again_with_another_model(with_model, office, settings):
    office.add("leave.txt", b"Vacation is long.")
    assert office.files() == [("leave.txt", "indexing")]
    assert (len(office.find("vacation")), office.find("holiday")) == (1, [])
    worker.embed_waiting()
    assert (office.files(), len(office.find("holiday"))) == ([("leave.txt", "ready")], 1)

    settings.AGENTSITE_EMBEDDING_MODEL = "openai:two"
    office.searcher = Searcher()
    assert (office.files(), office.find("holiday")) == ([("leave.txt", "indexing")], [])
    worker.embed_waiting()
    assert len(office.find("holiday")) == 1


def test_a_model_that_cannot_be_had_leaves_the_words_and_says_so(with_model, office, monkeypatch):
    def fail(model):
        raise EmbeddingFault("No network.")

    document = office.add("leave.txt", b"Vacation is long.")
    office.files()
    with monkeypatch.context() as patch:
        patch.setattr("threads.knowledge.indexing.vectors.load", fail)
        worker.embed_waiting()
    document.refresh_from_db()
    assert (document.status, document.full_note) == (
        "ready",
        "For now it is found only by its words. No network.",
    )
    assert len(office.find("vacation")) == 1

    Document.objects.update(busy_until=timezone.now())
    worker.embed_waiting()
    document.refresh_from_db()
    assert (document.full_note, len(office.find("holiday"))) == ("", 1)


def test_a_model_that_breaks_costs_no_file_its_words(with_model, office, monkeypatch):
    monkeypatch.setattr(Topics, "passages", None)
    office.add("leave.txt", b"Vacation is long.")
    office.files()
    worker.embed_waiting()
    assert (office.files(), len(office.find("vacation"))) == ([("leave.txt", "ready")], 1)


def test_a_file_is_replaced_only_by_one_that_could_be_read(office):
    first = office.add("rules.txt", b"Open at nine.")
    assert office.add("rules.txt", b"Open at nine.").id == first.id
    office.files()
    office.add("rules.txt", bytes(range(256)) * 9)
    assert office.files() == [("rules.txt", "failed"), ("rules.txt", "ready")]
    second = office.add("rules.txt", b"Open at ten.")
    assert office.find("open") == [("rules.txt", None, "Open at nine.")]
    assert (office.files(), office.find("open")) == (
        [("rules.txt", "ready")],
        [("rules.txt", None, "Open at ten.")],
    )
    office.add("hours.txt", b"Open at noon.", replaces=str(second.id))
    assert office.files() == [("hours.txt", "ready")]


def test_a_zip_adds_each_file_and_names_those_that_fail(office, monkeypatch):
    monkeypatch.setattr("threads.knowledge.indexing.unpacking.TURN_FILES", 2)
    files = {
        "../a.txt": "A",
        "docs/b.txt": "B",
        "docs/.DS_Store": "x",
        "empty.txt": "",
        "in.zip": zipped({"c": "C"}),
    }
    expected = [("a.txt", "ready"), ("docs/b.txt", "ready"), ("empty.txt", "failed"), ("in.zip", "failed")]
    for _ in range(2):
        office.add("all.zip", zipped(files))
        assert office.files() == expected
    office.add("other.zip", zipped({"a.txt": "Another"}))
    assert office.files() == [("a.txt", "ready"), *expected]
    for content, cause in ((zipped({}), "no files"), (zipped(files)[:60], "damaged")):
        with pytest.raises(Invalid, match=cause):
            office.add("bad.zip", content)


def test_past_a_limit_a_file_is_refused_with_the_limit(office, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", 2)
    monkeypatch.setattr(limits, "MOST_PASSAGES", 3)
    with pytest.raises(TooLarge, match="at most 2 files"):
        office.add("all.zip", zipped(dict.fromkeys("abc", "x")))
    long = office.add("long.txt", b"word " * 2000)
    assert office.files() == [("long.txt", "failed")]
    assert "at most 3 passages" in Document.objects.get(id=long.id).note
    office.add("short.txt", b"word")
    with pytest.raises(TooLarge, match="at most 2 files"):
        office.add("third.txt", b"word")


def test_work_that_was_cut_off_shows_nothing_and_is_done_again_once(office, monkeypatch):
    office.add("long.txt", b"A plain sentence. " * 6000)
    calls, postings_of = [], reading.postings_of

    def dying(texts):
        calls.append(texts)
        if len(calls) == 2:
            raise OperationalError
        return postings_of(texts)

    monkeypatch.setattr(reading, "postings_of", dying)
    with pytest.raises(OperationalError):
        worker.read_waiting()
    assert (Block.objects.count(), office.find("plain")) == (1, [])
    Document.objects.update(busy_until=timezone.now())
    assert (office.files(), Block.objects.count()) == ([("long.txt", "ready")], 2)


def test_people_take_turns(office, ann):
    for name in "abc":
        office.add(name, b"text")
    Office(ann).add("hers", b"a longer text")
    assert "hers" in [document.name for document in queue.in_turn(queue.to_read)][:2]


def test_only_editors_change_files_and_deleting_leaves_nothing(office, ann):
    kept, gone = office.add("kept.txt", b"alpha"), office.add("gone.txt", b"beta")
    office.files()
    with pytest.raises(NotFound):
        actions.delete_file(office.id, ann, str(gone.id))
    set_project_member(office.id, office.user, "ann", "viewer")
    with pytest.raises(Forbidden):
        actions.add_file(office.id, ann, "hers.txt", BytesIO(b"x"))
    assert len(office.find("beta")) == 1
    actions.delete_file(office.id, office.user, str(gone.id))
    assert office.find("beta") == []
    delete_project(office.id, office.user)
    while actions.sweep():
        pass
    assert (Document.objects.count(), Block.objects.count()) == (0, 0)
    assert not any(default_storage.exists(each.file.name) for each in (kept, gone))


def test_staff_see_files_but_not_their_text_and_can_have_them_read_again(office, admin_client):
    document = office.add("rules.txt", b"A secret rule.")
    office.files()
    page = admin_client.get(f"/admin/threads/document/{document.id}/change/").content.decode()
    assert "rules.txt" in page
    assert "secret rule" not in page
    admin_client.post("/admin/threads/document/", {"action": "reread", "_selected_action": document.id})
    assert Document.objects.get().status == "indexing"
    assert (office.files(), len(office.find("rule"))) == ([("rules.txt", "ready")], 1)
