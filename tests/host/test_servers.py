"""The three steps of the install, under each server that a host may have."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

SERVERS = {
    "runserver": "django runserver --noreload 127.0.0.1:{port}",
    "daphne": "daphne -p {port} tests.host.asgi:application",
    "uvicorn": "uvicorn --port {port} tests.host.asgi:application",
}
COMMAND = """
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.test import Client
from threads import public

call_command("check", fail_level="WARNING")
call_command("migrate", verbosity=0)
ann, client = get_user_model().called("ann"), Client()
client.force_login(ann)
thread = public.thread_for(ann, ann)
public.prompt(thread.id, ann, "Hello")
print(thread.id, client.session.session_key)
"""


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        chunk = {"choices": [{"index": 0, "delta": {"content": "Hi."}, "finish_reason": "stop"}]}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())
        self.server.asked.set()


def environment(folder, model_port):
    host = {"HOST_FOLDER": str(folder), "HOST_MODEL": f"http://127.0.0.1:{model_port}/v1"}
    return os.environ | host | {"DJANGO_SETTINGS_MODULE": "tests.host.served"}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A database in which a command has left a prompt."""
    folder = tmp_path_factory.mktemp("host")
    command = [sys.executable, "-m", "django", "shell", "-c", COMMAND]
    return folder, *subprocess.check_output(command, env=environment(folder, 0), text=True).split()[-2:]


@pytest.mark.parametrize("server", SERVERS)
def test_a_host_runs_a_stored_prompt_unasked_then_serves_the_api_and_the_socket(server, stored, tmp_path):
    folder, thread, session = stored
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    model = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    model.asked = threading.Event()
    threading.Thread(target=model.serve_forever, args=[0.01], daemon=True).start()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", *SERVERS[server].format(port=port).split()]
    with model, subprocess.Popen(command, env=environment(tmp_path, model.server_port)) as process:
        try:
            assert model.asked.wait(60)
            use_the_chat(f"127.0.0.1:{port}", thread, session, tmp_path)
            process.terminate()
            process.wait(20)
        finally:
            process.kill()
            model.shutdown()
    if server != "runserver":  # It leaves signals to Python.
        assert list((tmp_path / "processes").iterdir()) == []


def use_the_chat(host, thread, session, folder):
    headers = {"Cookie": f"sessionid={session}; csrftoken={'c' * 32}", "X-CSRFToken": "c" * 32}

    def ask(path, body=None):
        data = body and json.dumps(body).encode()
        request = Request(f"http://{host}/support/chat/{path}", data, headers)
        request.add_header("Content-Type", "application/json")
        return build_opener(ProxyHandler({})).open(request, timeout=30)

    def tab(origin):
        return connect(f"ws://{host}/support/chat/ws/", origin=origin, additional_headers=headers, proxy=None)

    assert "default-src 'none'" in ask("").headers["Content-Security-Policy"]
    document = json.load(ask("api/v1/openapi.json"))
    assert (document["info"]["title"], document["servers"]) == ("agentsite", [{"url": "/support/chat"}])
    assert "/api/v1/threads/" in document["paths"]
    with pytest.raises(InvalidStatus):
        tab("http://elsewhere.example")
    with tab(f"http://{host}") as feed:
        feed.send(json.dumps({"type": "open", "thread": thread}))
        assert json.loads(feed.recv(30))["type"] == "snapshot"
        # This waits for its answer, which it could not do inside the request's transaction.
        said = {"model": "default", "messages": [{"role": "user", "content": "Again"}]}
        assert json.load(ask("v1/chat/completions", said))["choices"][0]["message"]["content"] == "Hi."
        first = json.load(ask(f"api/v1/threads/{thread}/messages/"))["results"][0]
        assert abs(datetime.fromisoformat(first["created_at"]) - datetime.now(UTC)) < timedelta(hours=1)
        ask(f"api/v1/threads/{thread}/messages/", {"text": "And here"})
        while "And here" not in feed.recv(30):
            pass
        with closing(sqlite3.connect(folder / "db.sqlite3")) as database, database:
            database.execute("DELETE FROM django_session")
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            while True:
                feed.recv(30)
        assert closed.value.rcvd.code == 4401
