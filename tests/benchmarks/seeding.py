"""Fills a new site with finished conversations, as rows in bulk. It runs in the site's `agentsite shell`."""

import json
import random
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

from django.db import connection, transaction
from django.utils import timezone

from agentsite.accounts.models import Token, User
from tests.benchmarks.prose import RARE, Prose
from threads.models import Member, Message, SearchEntry, Thread, Turn
from threads.search.terms import Field, term, terms_of

PROMPT_WORDS, ANSWER_WORDS, TITLE_WORDS = 16, 80, 4
AT_ONCE = 50
"""Threads that take turns, so that one thread's rows lie apart as they do on a busy site."""
MARKED = 3
"""Of each person's threads, this many are pinned and hold the rare word."""


class Table:
    """Takes rows of these columns. The model's other columns get their defaults."""

    def __init__(self, model, columns):
        given = columns.split()
        rest = [f for f in model._meta.concrete_fields if f.column not in given and not f.primary_key]
        self._defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in rest)
        names = map(connection.ops.quote_name, [*given, *(field.column for field in rest)])
        self._target = f"{model._meta.db_table} ({', '.join(names)})"
        self._rows = []

    def add(self, *row):
        self._rows.append(row + self._defaults)

    def flush(self):
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                marks = ", ".join("?" * len(self._rows[0]))
                connection.connection.executemany(f"INSERT INTO {self._target} VALUES ({marks})", self._rows)
            else:
                with cursor.copy(f"COPY {self._target} FROM STDIN") as copy:
                    for row in self._rows:
                        copy.write_row(row)
        self._rows.clear()


class History:
    def __init__(self):
        self._prose, self._numbers = Prose(), count(1)
        self._clock = timezone.now() - timedelta(days=365)
        self._threads = Table(Thread, "id title preview seq generation created_at active_at")
        self._members = Table(Member, "thread_id user_id role direct_role began pinned active_at")
        self._turns = Table(Turn, "id thread_id user_id number status reason created_at finished_at")
        self._messages = Table(
            Message, "id thread_id parent_id position turn_id role author_id status parts seq created_at"
        )
        self._entries = Table(SearchEntry, "source thread_id message_id shelf terms whole")

    def write(self, threads):
        """Each is its owner's id, its length, and whether it is marked."""
        writers = [self._thread(*thread) for thread in threads]
        while writers:
            writers = [writer for writer in writers if next(writer, False)]
        for table in (self._threads, self._members, self._turns, self._messages, self._entries):
            table.flush()

    def _thread(self, user, length, marked):
        """Pauses after each turn."""
        thread, title, began, parent = self._id(), self._prose.passage(TITLE_WORDS), self._now(), None
        self._entries.add(thread, thread, None, user, terms_of(user, Field.TITLE, " ".join(title)), True)
        shelf = term(user, Field.MESSAGE, "")
        for start in range(0, length, 2):
            turn, now = self._id(), self._now()
            self._turns.add(turn, thread, user, start * 3, "finished", "end_turn", now, now)
            for position, role, author, mean in (
                (start, "user", user, PROMPT_WORDS),
                (start + 1, "assistant", None, ANSWER_WORDS),
            ):
                words = self._prose.passage(mean) + [RARE] * (marked and position == 1)
                id, text = self._id(), " ".join(words)
                parts = f'[{{"type": "text", "text": "{text}"}}]'
                row = (id, thread, parent, position, turn, role, author, "complete", parts, position * 3, now)
                self._messages.add(*row)
                # Many times faster than the product's own way, which a sample is held to.
                terms = shelf + f" {shelf}".join(dict.fromkeys(words))
                assert not marked or terms == terms_of(user, Field.MESSAGE, text)
                self._entries.add(id, thread, id, user, terms, True)
                parent = id
            yield True
        self._threads.add(thread, " ".join(title), text[:80], length * 3, length // 2, began, now)
        self._members.add(thread, user, "owner", "owner", True, marked, now)

    def _id(self):
        """Rising, like the product's."""
        return f"{next(self._numbers):012x}70008000{random.getrandbits(48):012x}"

    def _now(self):
        self._clock += timedelta(seconds=1)
        return connection.ops.adapt_datetimefield_value(self._clock)


def seed(people):
    """`people` gives the lengths of each one's threads, by name. Prints their tokens and the bytes stored."""
    users = User.objects.bulk_create(User(username=name) for name in people)
    threads = [
        (user.pk, length, number < MARKED)
        for user in users
        for number, length in enumerate(people[user.username])
    ]
    random.Random(3).shuffle(threads)
    history = History()
    with _indexed_afterwards(), transaction.atomic():
        for start in range(0, len(threads), AT_ONCE):
            history.write(threads[start : start + AT_ONCE])
    print(json.dumps({"tokens": {user.username: Token.issue(user) for user in users}, "bytes": _size()}))


@contextmanager
def _indexed_afterwards():
    """The migrations' own full-text index, built in one pass."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT sql FROM sqlite_master WHERE name = 'threads_search_insert'")
            before = ["PRAGMA foreign_keys=OFF", "PRAGMA journal_mode=MEMORY", "PRAGMA cache_size=-500000"]
            before += ["DROP TRIGGER threads_search_insert"]
            after = [
                cursor.fetchone()[0],
                "INSERT INTO threads_search (threads_search) VALUES ('rebuild')",
                "PRAGMA journal_mode=WAL",
            ]
        else:
            cursor.execute("SELECT pg_get_indexdef('threads_search'::regclass)")
            before = ["SET session_replication_role = replica", "SET maintenance_work_mem = '32MB'"]
            before += ["SET idle_in_transaction_session_timeout = 0", "DROP INDEX threads_search"]
            after = [cursor.fetchone()[0], "VACUUM ANALYZE"]  # As autovacuum would have by now.
        for statement in before:
            cursor.execute(statement)
        yield
        for statement in after:
            cursor.execute(statement)


def _size():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            if connection.vendor == "sqlite"
            else "SELECT pg_database_size(current_database())"
        )
        return cursor.fetchone()[0]
