from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.stored import Running, answering, new_thread, share
from threads.actions.branches import regenerate
from threads.actions.members import remove_member, set_member
from threads.actions.prompts import prompt
from threads.actions.purging import purge_deleted
from threads.actions.threads import delete_thread
from threads.log.change import changing
from threads.log.searching import find
from threads.models import Member, Message, Role, SearchEntry, Thread
from threads.search import lookup, ranking
from threads.search.indexing import index_messages

TEXT = (
    'Meet at the Café to port foo-bar to C++; 我们明天去北京开会, ガイド "NEAR(x)" Straße हिन्दी Łódź 😀 it\'s'
)


def search(user, text):
    """Naming the reader only saves work, so every search is made both ways."""
    threads = Thread.objects.filter(members__user=user)
    matches = find(threads, text, 50, reader=user.pk)
    assert matches == find(threads, text, 50)
    return matches


def found(user, text):
    return [str(match.thread.id) for match in search(user, text)]


def told(user, *texts, title=""):
    thread = new_thread(user, title)
    for text in texts:
        prompt(thread, user, text)
        Running(thread).finish()
    return thread


def test_a_search_takes_what_people_type(owner):
    thread = told(owner, TEXT)
    told(owner, "Plan c is in 京北")
    hits = {
        "cafe": ["Café"],
        "CAFE\u0301": ["Café"],
        "ｃａｆｅ": ["Café"],
        "port meet": ["Meet", "port"],
        "foo-bar": ["foo", "bar"],
        "c++": ["C++"],
        "北京": ["北京"],
        "去北京开": ["去北京开"],
        "明": ["明"],
        "ｶﾞｲﾄﾞ": ["ガイド"],
        "NEAR(": ["NEAR"],
        '"': ['"', '"'],
        "'": ["'"],
        "strasse": ["Straße"],
        "हिन्दी": ["हिन्दी"],
        "lodz": ["Łódź"],
        "😀": ["😀"],
        "meet caf": ["Meet", "Caf"],
    }
    for query, expected in hits.items():
        (match,) = search(owner, query)
        assert str(match.thread.id) == thread
        assert [segment["text"] for segment in match.snippet if segment["hit"]] == expected


def test_no_query_is_an_error_or_an_operator(owner):
    told(owner, TEXT)
    odd = [
        "",
        " ",
        "meet OR tea",
        "*",
        "%",
        "%d",
        "\\",
        "a:b",
        "!&|",
        "_",
        "\0",
        "\ud800",
        "\u0301",
        "—",
        "\x7f",
    ]
    for query in [*odd, "caf meet", "afe", "x" * 10_000, "海" * 10_000, " ".join(map(str, range(999)))]:
        assert found(owner, query) == []


def test_titles_rank_above_whole_words_above_prefixes_above_spread_words(owner):
    titled = told(owner, "Hi", title="Red fox")
    twice = told(owner, "a red fox", "the fox is red")
    older, newer = told(owner, "red fox"), told(owner, "red fox")
    prefix = told(owner, "red foxes")
    spread = told(owner, "a fox", title="Red")
    told(owner, "red alone")
    assert found(owner, "red fox") == [titled, twice, newer, older, prefix, spread]


def test_a_match_names_its_message_and_has_no_position_off_the_branch(owner):
    thread = told(owner, "first", "filler " * 300 + "<b>needle</b> " + "filler " * 300, title="Haystack")
    (match,) = search(owner, "needle")
    assert match.shape()["position"] == 2
    before, hit, after = match.snippet
    assert (before["text"], hit) == ("…" + "filler " * 5 + "<b>", {"text": "needle", "hit": True})
    assert after["text"].endswith("…")
    regenerate(thread, owner, match.message.parent_id)
    assert search(owner, "needle")[0].shape() == match.shape() | {"position": None}
    assert search(owner, "haystack")[0].message is None


def test_a_streaming_answer_is_found_once_before_and_after_it_ends(owner, thread):
    running = answering(thread, owner, "The aard")
    running.say("vark sleeps")
    for query in ("aardvark", "aardv"):
        assert [str(match.message.id) for match in search(owner, query)] == [running.message_id]
    assert found(owner, "hi aardvark") == [thread]
    running.finish()
    assert [str(match.message.id) for match in search(owner, "aardvark")] == [running.message_id]


def test_only_present_members_find_a_thread(owner, ann):
    shared, own = told(owner, "walrus"), told(ann, "walrus")
    told(owner, "walrus")
    share(shared, owner, ann)
    assert set(found(ann, "walrus")) == {shared, own}
    remove_member(shared, owner, "ann")
    assert found(ann, "walrus") == [own]


def test_a_subagents_thread_is_not_found(owner, thread):
    child = new_thread(owner, "walrus")
    Thread.objects.filter(id=child).update(parent=thread)
    answering(child, owner, "walrus")
    assert found(owner, "walrus") == found(owner, "hi") == []


def test_changed_text_is_found_by_its_new_words_alone(owner):
    thread = told(owner, "apple", title="Fruit")
    with changing(thread) as change:
        change.thread.title = "Vegetables"
        message = change.thread.messages.get(position=0)
        message.parts = [{"type": "text", "text": "leek"}]
        change.save(message)
    assert [found(owner, word) for word in ("apple", "fruit", "leek", "veg")] == [[], [], [thread], [thread]]


def test_a_deleted_thread_vanishes_at_once_and_its_words_go_with_the_purge(owner):
    thread = told(owner, "walrus", title="Sea")
    delete_thread(thread, owner)
    assert found(owner, "walrus") == []
    Thread.objects.update(deleted_at=timezone.now() - timedelta(days=365))
    while purge_deleted():
        pass
    assert not SearchEntry.objects.exists()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("SELECT rowid FROM threads_search(%s)", [f'"{owner.pk}"*'])
            assert cursor.fetchall() == []


def test_more_words_than_the_database_can_index_fail_no_write(owner, thread):
    answering(thread, owner, "y" * 5_000 + " " + " ".join(f"{n:030}" for n in range(50_000))).finish()
    assert found(owner, f"{7:030}") == found(owner, "y" * 5_000) == [thread]


def test_tokens_write_nothing_to_the_index(owner, thread):
    running = answering(thread, owner)
    with CaptureQueriesContext(connection) as queries:
        running.say("more")
    assert not [query for query in queries if "search" in query["sql"]]


def test_other_peoples_matches_crowd_nothing_out(owner, ann, monkeypatch):
    monkeypatch.setattr(lookup, "BATCH", 1)
    monkeypatch.setattr(lookup, "SHELVES_AT_ONCE", 1)
    shared, own = told(owner, "common"), told(ann, "common")
    share(shared, owner, ann)
    told(owner, "common", "common", "common")
    assert found(ann, "common") == [own, shared]


@pytest.fixture
def narrow(monkeypatch):
    """A few messages are then more than one window, one read and one era."""
    monkeypatch.setattr(ranking, "WINDOW", 2)
    monkeypatch.setattr(ranking, "CHECKED_AT_ONCE", 2)
    monkeypatch.setattr(lookup, "BATCH", 1)
    monkeypatch.setattr(lookup, "ERA_BITS", 1)
    monkeypatch.setattr(lookup, "ERAS_AT_ONCE", 8)


def test_older_matches_follow_the_latest_window_and_none_is_left_out(owner, narrow):
    threads = [told(owner, *["walrus"] * times) for times in (3, 1, 1, 2, 1, 1, 4)][::-1]
    assert found(owner, "walrus") == found(owner, "wal") == threads
    pages = [find(Thread.objects.all(), "walrus", 2, offset) for offset in range(0, 10, 2)]
    assert [str(match.thread.id) for page in pages for match in page] == threads


def test_spread_words_are_found_however_many_later_messages_hold_one_of_them(owner, narrow):
    spread = [told(owner, "red", "foxes"), told(owner, "fox", title="Red"), told(owner, "red", title="Fox")]
    told(owner, "reddish", "fox")
    told(owner, "red", "outfox")
    for word in ("red", "fox"):
        told(owner, word, word, word)
    assert sorted(found(owner, "red fox")) == sorted(found(owner, "red fo")) == spread


def test_matches_in_threads_that_were_not_asked_for_crowd_nothing_out(owner, narrow):
    wanted, *_ = [told(owner, "walrus") for _ in range(6)]
    (match,) = find(Thread.objects.filter(id=wanted), "walrus", 1, reader=owner.pk)
    assert str(match.thread.id) == wanted


def test_who_began_a_thread_finds_it_only_while_a_member(owner, ann):
    thread = told(owner, "walrus")
    set_member(thread, owner, "ann", Role.OWNER)
    remove_member(thread, ann, "owner")
    assert (found(owner, "walrus"), found(ann, "walrus")) == ([], [thread])
    set_member(thread, ann, "owner", Role.VIEWER)
    assert found(owner, "walrus") == [thread]


def test_the_migration_marks_who_began_each_thread(owner, ann):
    share(told(owner, "walrus"), owner, ann)
    Member.objects.update(began=False)
    import_module("threads.migrations.0014_search_at_volume").mark_who_began(apps, None)
    assert Member.objects.get(began=True).user == owner


@pytest.mark.parametrize("way", ["bulk", "migration"])
def test_messages_stored_without_a_change_can_be_indexed_later(owner, way):
    thread = Thread.objects.get(id=new_thread(owner, "Imported"))
    messages = Message.objects.bulk_create(
        Message(thread=thread, position=n, status="complete", parts=[{"type": "text", "text": f"word{n}"}])
        for n in range(250)
    )
    if way == "bulk":
        index_messages(thread, messages)
    else:
        import_module("threads.migrations.0004_index_stored_threads").index_stored_threads(apps, None)
    assert search(owner, "word249")[0].message == messages[-1]
    assert found(owner, "imported") == [str(thread.id)]
