import json
import resource
import sys

import psutil
import pytest
from django.db import connection

from tests.support.client import next_frame, wait_for
from tests.support.files import upload
from threads.runtime import disk_watch


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux sets the limits of another process.")
def test_a_full_disk_is_told_to_everyone_and_heals_by_itself(own_site, model_server):
    ann = own_site.start().create_user(staff=True)
    server, reply = psutil.Process(own_site.process.pid), model_server.expect("fill the disk")
    thread = ann.new_thread(title="Full")
    ann.prompt(thread, "fill the disk")
    with ann.socket() as tab:
        tab.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(tab, "snapshot")
        reply.wait_asked().send("Before")
        next_frame(tab, "message.delta")

        soft, hard = server.rlimit(resource.RLIMIT_FSIZE)
        server.rlimit(resource.RLIMIT_FSIZE, (4096, hard))  # Room for the log, but for no page of SQLite's.
        reply.send(" and after")
        assert next_frame(tab, "disk")["full"] is True
        tab.send(json.dumps({"type": "prompt", "thread": thread, "text": "More"}))
        assert "disk is full" in next_frame(tab, "error")["detail"]
        refused = [upload(ann, "a.txt", b"x" * size) for size in (5, 3 * 2**20, 5 * 2**20)]
        for response in [*refused, ann.request("POST", f"threads/{thread}/messages/", {"text": "More"})]:
            assert (response.status, response.json()["code"]) == (503, "unavailable")
            assert "disk is full" in response.json()["detail"]
        assert (own_site.health(), own_site.fetch("/healthz").text) == (503, "disk full\n")
        assert "agentsite_disk_full 1.0" in own_site.fetch("/metrics", headers=ann.headers).text
        assert ann.messages(thread)[-1]["text"] == "Before"

        server.rlimit(resource.RLIMIT_FSIZE, (soft, hard))
        assert next_frame(tab, "message.delta")["text"] == " and after"
        assert next_frame(tab, "disk")["full"] is False
    wait_for(lambda: own_site.health() == 200, "health")
    assert upload(ann, "a.txt", b"hello").status == 201
    assert (own_site.log.count("The disk is full."), own_site.log.count("has room again")) == (1, 1)


def run_sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="It raises PostgreSQL's own error.")
async def test_postgresqls_full_disk_is_told_and_heals(live, owner, monkeypatch):
    monkeypatch.setattr(disk_watch, "QUIET_SECONDS", 0)
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await live.do(
        run_sql,
        """CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER no_room BEFORE INSERT ON threads_event EXECUTE FUNCTION no_room();
        CREATE TRIGGER no_room BEFORE INSERT ON threads_process EXECUTE FUNCTION no_room()""",
    )

    def told():
        return [frame["full"] for frame in tab.frames if frame["type"] == "disk"]

    try:
        assert "disk is full" in (await tab.ask("prompt", thread, text="Hello"))["detail"]
        await live.runtime.disk.step()
        await live.runtime.disk.step()  # Its own trial write fails too.
        assert "disk_full" in live.runtime.disk.cause
        await tab.until(lambda: told() == [True])
    finally:
        await live.do(run_sql, "DROP FUNCTION no_room CASCADE")
    await live.runtime.disk.step()
    await tab.until(lambda: told() == [True, False])


def test_the_admin_tells_staff_what_has_no_room(admin_client, client, monkeypatch):
    assert "disk is full" not in admin_client.get("/admin/").text
    monkeypatch.setattr("threads.runtime.disk_shortage", lambda: "/data: No space left on device")
    assert "/data: No space left on device" in admin_client.get("/admin/").text
    assert "/data" not in client.get("/admin/login/", follow=True).text
