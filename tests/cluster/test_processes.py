"""Real servers that share a PostgreSQL and a Redis."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from tests.support.client import PATIENCE, Client, next_frame, wait_for
from tests.support.server import Site
from tests.support.viewer import Viewer


@pytest.fixture(scope="module")
def settings_shared(postgres, redis):
    return {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}


@pytest.fixture(scope="module")
def nodes(settings_shared, model_server, tmp_path_factory):
    """They start at the same moment on an empty database, each with a data folder of its own."""
    sites = [Site(tmp_path_factory.mktemp("node"), model_server, **settings_shared) for _ in range(2)]
    with ExitStack() as running:
        for site in sites:
            running.callback(site.kill)
        with ThreadPoolExecutor() as together:
            list(together.map(Site.start, sites))
        yield sites


@pytest.fixture(scope="module")
def anns(nodes):
    """One user, on each node."""
    ann = nodes[0].create_user("ann")
    return [Client(node.port, ann.username, ann.password, ann.token) for node in nodes]


@contextmanager
def watching(client, thread):
    """Gives a function that reads frames until the viewer shows a text with a status."""
    viewer = Viewer()

    def sees(text, status):
        while (text, status) not in viewer.said:
            viewer.fold(json.loads(socket.recv(PATIENCE)))

    with client.socket() as socket:
        socket.send(json.dumps({"type": "open", "thread": thread}))
        viewer.fold(next_frame(socket, "snapshot"))
        yield sees


def said(messages):
    return [(message["text"], message["status"]) for message in messages if message["role"] == "assistant"]


def test_a_turn_runs_once_and_is_watched_and_stopped_from_another_process(anns, model_server):
    thread, reply = anns[0].new_thread(title="Titled"), model_server.expect("across processes")
    with watching(anns[1], thread) as sees:
        anns[0].prompt(thread, "across processes")
        reply.send("So far")
        sees("So far", "streaming")
        anns[1].post(f"threads/{thread}/cancel/")
        reply.wait_closed()
        sees("So far", "cancelled")
    assert sum("across processes" in json.dumps(request) for request in model_server.requests) == 1


def test_an_unstored_hint_reaches_a_tab_on_another_process(anns):
    with anns[1].socket() as socket:
        socket.send(json.dumps({"type": "ping"}))
        next_frame(socket, "pong")
        thread = anns[0].new_thread(title="Titled")
        anns[0].prompt(thread, "Hi")
        while next_frame(socket, "sidebar.updated")["thread"] != thread:
            pass
    anns[0].wait_idle(thread)


def test_without_redis_frames_still_arrive(anns, redis, model_server):
    thread = anns[0].new_thread(title="Titled")
    model_server.expect("without Redis").send("Late but whole").finish()
    with watching(anns[1], thread) as sees:
        redis.kill()
        try:
            anns[0].prompt(thread, "without Redis")
            sees("Late but whole", "complete")
        finally:
            redis.start()


def test_an_answer_and_a_socket_outlive_a_database_restart(anns, postgres, model_server):
    thread, reply = anns[0].new_thread(title="Titled"), model_server.expect("database restart")
    with watching(anns[1], thread) as sees:
        anns[0].prompt(thread, "database restart")
        reply.send("Before")
        sees("Before", "streaming")
        postgres.kill()
        reply.send(", during")
        postgres.start()
        reply.send(" and after").finish()
        sees("Before, during and after", "complete")
    for ann in anns:
        wait_for(lambda ann=ann: ann.request("GET", "threads/").status == 200, "requests to be served")


def test_a_frozen_process_is_taken_over_and_writes_nothing_on_waking(nodes, anns, model_server):
    thread, reply = anns[0].new_thread(title="Titled"), model_server.expect("freeze")
    nodes[1].process.send_signal(signal.SIGSTOP)  # So that the first one runs the turn.
    try:
        anns[0].prompt(thread, "freeze")
        reply.wait_asked().send("So far")
    finally:
        nodes[1].process.send_signal(signal.SIGCONT)
    with watching(anns[1], thread) as sees:
        sees("So far", "streaming")
        nodes[0].process.send_signal(signal.SIGSTOP)
        try:
            reply.send(" and too late")
            sees("So far", "interrupted")
            taken_over = anns[1].wait_idle(thread)
        finally:
            nodes[0].process.send_signal(signal.SIGCONT)
    reply.wait_closed()
    assert [status for _, status in said(taken_over)] == ["interrupted", "complete"]
    assert anns[0].wait_idle(thread) == taken_over


def test_workers_share_a_port_replace_a_dead_one_and_stop_cleanly(own_site, settings_shared, anns):
    own_site.settings |= settings_shared
    own_site.start("--workers", "2")

    def ready():
        return [int(line.split()[-3]) for line in own_site.log.splitlines() if line.endswith(" is ready")]

    wait_for(lambda: len(ready()) == 2, "both workers", 60)
    psutil.Process(ready()[0]).kill()
    ann = Client(own_site.port, anns[0].username, anns[0].password, anns[0].token)
    thread = ann.new_thread(title="Titled")
    ann.prompt(thread, "Hi")
    assert said(ann.wait_idle(thread)) == [("A short answer.", "complete")]
    wait_for(lambda: len(ready()) == 3, "a replacement", 60)
    assert own_site.stop() == 0
    assert not any(map(psutil.pid_exists, ready()))
    assert "Traceback" not in own_site.log
    assert "ERROR" not in own_site.log


def test_a_database_that_does_not_exist_is_told_in_one_line(own_site, postgres):
    own_site.settings["DATABASE_URL"] = f"{postgres.url}_absent"
    ended = own_site.run("serve", "--port", own_site.port)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert '"postgres_absent" does not exist' in line


def test_people_on_different_processes_see_each_other(nodes, anns):
    thread, bob = anns[0].new_thread(), nodes[1].create_user()
    anns[0].post(f"threads/{thread}/members/", username=bob.username, role="editor")
    with anns[0].socket() as hers, bob.socket() as his:
        for socket in (hers, his):
            socket.send(json.dumps({"type": "open", "thread": thread}))
            socket.send(json.dumps({"type": "presence", "thread": thread, "state": "here"}))
            next_frame(socket, "presence")
        for socket, other in [(his, "ann"), (hers, bob.username)]:
            while next_frame(socket, "presence")["here"] != [other]:
                pass
