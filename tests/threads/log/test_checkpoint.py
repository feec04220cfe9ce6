import shutil
import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from tests.support.stored import new_thread
from threads.log.transactions import checkpoint

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL makes its own checkpoints"),
]


def test_a_checkpoint_moves_commits_into_the_file_and_waits_for_no_reader(owner, tmp_path):
    path = connection.settings_dict["NAME"]
    new_thread(owner, "Before")
    with closing(sqlite3.connect(path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM threads_thread").fetchall()
        new_thread(owner, "During")
        checkpoint()
    checkpoint()
    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (20_000,)
    with closing(sqlite3.connect(shutil.copy(path, tmp_path))) as without_log:
        assert without_log.execute("SELECT count(*) FROM threads_thread").fetchone() == (2,)
