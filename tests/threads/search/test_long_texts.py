"""No text makes a large write to the index, and no filter a long read."""

from itertools import islice, pairwise

from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from tests.support.stored import Running, answering
from tests.support.transactions import most_bytes, transactions
from tests.threads.search.test_completing import complete
from tests.threads.search.test_finding import found, told
from threads.actions.access import SITE
from threads.actions.forks import fork_thread
from threads.actions.prompt_edits import edit_queued, remove_queued
from threads.actions.prompts import prompt
from threads.actions.purging import KEEP_DELETED, purge_deleted
from threads.actions.reindexing import completing
from threads.actions.threads import delete_thread
from threads.log.searching import find, find_ids, find_ids_by_title, find_within
from threads.models import Message, SearchEntry, Thread
from threads.search.words import words_and_numbers_in

CHINESE = "".join(chr(0x4E00 + n * n // 7 % 9_973) for n in range(20_000))
LONG = f"aardvark {' '.join(f'w{n}' for n in range(15_000))} zebra"


def test_no_pair_of_characters_is_lost_where_a_text_is_cut():
    assert set(map("".join, pairwise(CHINESE))) <= set(words_and_numbers_in(CHINESE))


def test_a_long_prompt_is_found_by_its_start_at_once_and_indexed_in_small_writes(owner):
    with transactions() as seen:
        thread = told(owner, f"aardvark {CHINESE} zebra")
        assert (found(owner, "aardvark"), found(owner, "zebra")) == ([thread], [])
        complete()
        fork = str(fork_thread(thread, owner).thread_id)
        complete()
    assert most_bytes(seen, "searchentry") < 60_000
    for words in ("zebra", "aardvark zebra", CHINESE[15_000:15_004]):
        assert set(found(owner, words)) == {thread, fork}


def test_indexing_that_is_cut_off_is_taken_up_and_stores_nothing_twice(owner):
    thread = told(owner, LONG, "aardvark")
    assert len(list(islice(completing(), 2))) == 2
    assert found(owner, "zebra") == []
    complete()
    entries = SearchEntry.objects.filter(message__position=0)
    assert len(" ".join(entries.values_list("terms", flat=True)).split()) == 15_002
    matches, count = find_within(Thread.objects.get(id=thread), "aardvark zebra", 10)
    assert (matches[0].message.position, count) == (0, 1)


def test_a_long_queued_prompt_that_is_edited_or_removed_loses_its_words_at_once(owner, thread):
    running = answering(thread, owner)
    prompt(thread, owner, LONG)
    queued = Message.objects.queued().get()
    complete()
    edit_queued(thread, owner, queued.id, LONG.replace("zebra", "yak"))
    assert found(owner, "zebra") == []
    stale = completing()
    next(stale)
    edit_queued(thread, owner, queued.id, LONG.replace("zebra", "wolf"))
    list(stale)
    complete()
    assert [found(owner, word) for word in ("yak", "wolf", "w9000")] == [[], [thread], [thread]]
    remove_queued(thread, owner, queued.id)
    assert found(owner, "wolf") == []
    complete()
    running.finish()
    assert SearchEntry.objects.count() == 3


def test_a_long_answer_is_found_once_while_it_streams_and_after(owner, thread):
    prompt(thread, owner, "Hi")
    (running := Running(thread)).say(LONG)
    assert found(owner, "zebra") == [thread]
    running.finish()
    complete()
    assert found(owner, "zebra") == [thread]


def test_the_purge_takes_a_long_text_out_of_the_index_piece_by_piece(owner):
    thread = told(owner, LONG)
    complete()
    delete_thread(thread, SITE)
    Thread.objects.update(deleted_at=F("deleted_at") - KEEP_DELETED * 2)
    sizes = []
    while purge_deleted():
        sizes.append(sum(map(len, SearchEntry.objects.values_list("terms", flat=True))))
    assert sizes[0] > 100_000
    assert max(before - after for before, after in pairwise(sizes)) < 25_000
    assert not Thread.objects.exists()


def test_a_search_of_a_few_threads_never_meets_the_matches_of_the_others(owner):
    wanted = told(owner, "red fox")
    told(owner, "red fox")
    with CaptureQueriesContext(connection) as queries:
        (match,) = find(Thread.objects.filter(id=wanted), "red fo", 10)
    assert str(match.thread.id) == wanted
    assert not [query for query in queries if "MATCH" in query["sql"] or "@@" in query["sql"]]


def test_the_whole_site_is_searched_on_every_shelf(owner, ann):
    threads = {told(user, "red fox", title="Woodland") for user in (owner, ann)}
    for ids in (find_ids("fox"), find_ids_by_title("wood"), find_ids_by_title("dlan")):
        assert set(map(str, ids)) == threads
