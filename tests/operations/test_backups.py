import json
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest

from agentsite.backups import archive, database
from tests.support.client import next_frame
from tests.support.server import Site


def succeed(site, *arguments):
    done = site.run(*arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def refusal(site, *arguments):
    done = site.run(*arguments)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    return line


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def said(messages):
    return [(message["text"], message["status"]) for message in messages]


@pytest.fixture(scope="module")
def running(model_server, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("backups"), model_server) as site:
        yield site


@pytest.fixture(scope="module")
def ann(running):
    return running.create_user()


@pytest.fixture
def unpacked(running, tmp_path):
    succeed(running, "backup", tmp_path / "site.zip")
    archive.unpack(tmp_path / "site.zip", tmp_path / "unpacked")
    return tmp_path / "unpacked"


def repack(folder):
    archive.pack(folder / "changed.zip", folder / archive.DATABASE, "key" * 20, folder / archive.UPLOADS)
    return folder / "changed.zip"


def test_a_restore_under_a_running_turn_resets_viewers_and_can_be_undone(
    running, ann, model_server, tmp_path
):
    thread, reply = ann.new_thread(title="Kept"), model_server.expect("across a restore")
    upload = running.data_dir / "uploads/a/note.txt"
    upload.parent.mkdir(parents=True)
    upload.write_text("old")
    with ann.socket() as tab:
        tab.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(tab, "snapshot")
        ann.prompt(thread, "across a restore")
        reply.send("Before")
        next_frame(tab, "message.delta")
        succeed(running, "backup", tmp_path / "site.zip")
        reply.send(" and after")
        cursor = next_frame(tab, "message.delta")["seq"]
        later = ann.new_thread(title="Later")
        upload.write_text("new")

        kept = succeed(running, "restore", tmp_path / "site.zip").split()[-1]

        assert next_frame(tab, "snapshot")["messages"][1]["text"] == "Before"
        reply.wait_closed()
        assert said(ann.wait_idle(thread))[1:] == [("Before", "interrupted"), ("A short answer.", "complete")]
        # The restored log has grown past this cursor's old place by now.
        with ann.socket() as returning:
            returning.send(json.dumps({"type": "open", "thread": thread, "after": cursor}))
            frames = (frame for frame in map(json.loads, returning) if frame["type"] != "sidebar.updated")
            snapshot = next(frames)
            assert snapshot["type"] == "snapshot"
            returning.send(json.dumps({"type": "open", "thread": thread, "after": snapshot["seq"], "ref": 1}))
            assert next(frames)["type"] == "ack"
    assert (ann.request("GET", f"threads/{later}/").status, upload.read_text()) == (404, "old")
    assert stat.S_IMODE((tmp_path / "site.zip").stat().st_mode) == 0o600

    succeed(running, "restore", kept)
    assert (ann.get(f"threads/{later}/")["title"], upload.read_text()) == ("Later", "new")
    assert ann.wait_idle(thread)[1]["text"] == "Before and after"
    assert "Traceback" not in running.log


def test_an_older_backup_replaces_a_damaged_database_and_is_migrated(unpacked, own_site):
    sql(unpacked / archive.DATABASE, "DROP TABLE django_session")
    sql(unpacked / archive.DATABASE, "DELETE FROM django_migrations WHERE app = 'sessions'")
    live = own_site.data_dir / archive.DATABASE
    live.parent.mkdir()
    live.write_text("damaged " * 100)

    succeed(own_site, "restore", repack(unpacked))

    assert sql(live, "SELECT count(*) FROM django_session") == [(0,)]
    assert (own_site.data_dir / "secret_key").read_text() == "key" * 20
    [kept] = own_site.data_dir.glob(f"replaced/*/{archive.DATABASE}")
    assert kept.read_text() == "damaged " * 100


def test_what_is_no_usable_backup_is_refused_and_changes_nothing(running, ann, unpacked):
    thread = ann.new_thread(title="Still here")
    sql(unpacked / archive.DATABASE, "INSERT INTO django_migrations VALUES (9999, 'threads', '9999_next', 0)")
    assert "newer version" in refusal(running, "restore", repack(unpacked))
    assert "not an agentsite backup" in refusal(running, "restore", unpacked / "secret_key")
    assert "is not a backup" in refusal(running, "backup", running.data_dir / archive.DATABASE)
    assert ann.get(f"threads/{thread}/")["title"] == "Still here"


def test_a_changed_byte_is_noticed(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "site.zip", "w") as file:
        file.writestr(archive.DATABASE, "content")
        file.writestr(archive.SECRET_KEY, "key")
    path.write_bytes(path.read_bytes().replace(b"content", b"contend"))
    with pytest.raises(archive.BackupError, match="damaged"):
        archive.unpack(path, tmp_path / "unpacked")


def test_no_write_falls_between_the_kept_copy_and_the_restore(tmp_path, monkeypatch):
    live, restored, kept = (tmp_path / name for name in ("live", "restored", "kept"))
    sql(live, "CREATE TABLE old (x)")
    sql(restored, "CREATE TABLE new (x)")
    copy = database.copy

    def copy_then_write(source, target):
        copy(source, target)
        with closing(sqlite3.connect(live, 0)) as writer, pytest.raises(sqlite3.Error, match="locked"):
            writer.execute("INSERT INTO old VALUES (1)")

    monkeypatch.setattr(database, "copy", copy_then_write)
    database.replace(live, restored, kept)
    assert [sql(path, "SELECT name FROM sqlite_master") for path in (live, kept)] == [[("new",)], [("old",)]]


def test_a_site_on_postgresql_is_sent_to_pg_dump(own_site):
    own_site.settings["DATABASE_URL"] = f"postgres://agentsite@127.0.0.1:{own_site.port}/agentsite"
    assert "pg_dump" in refusal(own_site, "backup", "site.zip")
