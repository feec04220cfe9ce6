import sqlite3
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured

from agentsite.settings import database, parsers
from agentsite.settings.environment import VARIABLES


@pytest.mark.parametrize(("durability", "synchronous"), [("normal", 1), ("strict", 2)])
def test_strict_durability_has_sqlite_sync_every_commit(tmp_path, durability, synchronous):
    settings = database.sqlite(tmp_path, durability)
    with closing(sqlite3.connect(settings["NAME"])) as connection:
        connection.executescript(settings["OPTIONS"]["init_command"])
        assert connection.execute("PRAGMA synchronous").fetchone() == (synchronous,)


def test_sqlite_makes_no_temporary_file_that_a_kill_could_leave(tmp_path):
    settings = database.sqlite(tmp_path, "normal")
    with closing(sqlite3.connect(settings["NAME"])) as connection:
        connection.executescript(settings["OPTIONS"]["init_command"])
        assert connection.execute("PRAGMA temp_store").fetchone() == (2,)


def test_options_in_the_url_add_to_the_time_limits():
    given = parsers.postgres_url("postgres://db/chat?options=-c%20search_path%3Dchat&sslmode=require")
    options = database.postgresql(given)["OPTIONS"]
    assert options["sslmode"] == "require"
    assert "idle_in_transaction_session_timeout" in options["options"]
    assert options["options"].endswith("-c search_path=chat")


@pytest.mark.parametrize(
    ("name", "url"), [("REDIS_URL", "redis://cache"), ("DATABASE_URL", "postgres://db/a")]
)
def test_a_missing_cluster_extra_is_named(monkeypatch, name, url):
    monkeypatch.setattr(parsers, "find_spec", lambda module: None)
    (variable,) = [variable for variable in VARIABLES if variable.name == name]
    with pytest.raises(ImproperlyConfigured, match=r"agentsite\[cluster\]"):
        variable.read({name: url})
