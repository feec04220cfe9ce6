import json
import re
import socket
from urllib.parse import urlencode, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.client import next_frame, wait_for
from tests.support.server import PASSWORD


def assert_one_line(done, cause):
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("settings", "arguments", "cause"),
    [
        ({"AGENTSITE_URL": "example.com"}, [], "AGENTSITE_URL"),
        ({"AGENTSITE_MODEL": "opnai:gpt"}, [], "AGENTSITE_MODEL"),
        ({"AGENTSITE_DATA_DIR": "/dev/null/data"}, [], "data folder"),
        ({}, ["--workers", "2"], "REDIS_URL"),
        ({}, ["--port", "70000"], "--port"),
    ],
)
def test_an_operators_mistake_is_told_in_one_line(own_site, settings, arguments, cause):
    own_site.settings |= settings
    assert_one_line(own_site.run("serve", "--port", own_site.port, *arguments), cause)


def test_a_port_in_use_is_told_in_one_line(own_site):
    with socket.create_server(("127.0.0.1", own_site.port)):
        assert_one_line(own_site.run("serve", "--port", own_site.port), "already in use")


def test_a_damaged_database_is_told_in_one_line(own_site):
    own_site.data_dir.mkdir()
    (own_site.data_dir / "agentsite.sqlite3").write_text("not a database " * 100)
    assert_one_line(own_site.run("serve", "--port", own_site.port), "agentsite.sqlite3")


def test_sigterm_lets_a_running_turn_finish_and_then_asks_tabs_to_come_back(own_site, model_server):
    own_site.settings["AGENTSITE_DRAIN_SECONDS"] = 60
    ann = own_site.start().create_user()
    thread, reply = ann.new_thread(), model_server.expect("outlast the signal")
    with ann.socket() as tab:
        tab.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(tab, "snapshot")
        ann.prompt(thread, "outlast the signal")
        reply.send("Before").wait_asked()

        own_site.process.terminate()
        wait_for(lambda: own_site.health() == 503, "the drain to begin")
        reply.send(" and after").finish()

        with pytest.raises(ConnectionClosed) as closed:
            next_frame(tab, "no such frame")
    assert closed.value.rcvd.code == 1012
    assert own_site.process.wait(30) == 0
    assert "Traceback" not in own_site.log

    own_site.start()
    answer = ann.messages(thread)[-1]
    assert (answer["status"], answer["text"]) == ("complete", "Before and after")


def test_the_printed_link_sets_up_a_site_behind_a_tls_proxy_under_a_sub_path(own_site):
    own_site.settings["AGENTSITE_URL"] = "https://example.com/chat/"
    own_site.start()
    link = wait_for(lambda: re.search(r"https://example\.com/chat/\S+/setup/\S+", own_site.log), "the link")
    path = urlsplit(link[0]).path
    headers = {"Host": "example.com", "Origin": "https://example.com"}

    page = own_site.fetch(path, headers=headers)
    form = {
        "csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1],
        "username": "owner",
        "password1": PASSWORD,
        "password2": PASSWORD,
    }
    posting = {
        "Cookie": page.headers["Set-Cookie"].split(";")[0],
        "Content-Type": "application/x-www-form-urlencoded",
    }
    done = own_site.fetch(path, "POST", urlencode(form), headers | posting)
    assert done.headers["Location"] == "/chat/"
    [session] = [cookie for cookie in done.headers.get_all("Set-Cookie") if cookie.startswith("sessionid")]
    assert {"Secure", "HttpOnly", "Path=/chat"} <= set(session.split("; "))

    cookie = {"Cookie": session.split(";")[0]}
    for root in ("/chat", ""):  # A proxy may keep the sub-path or strip it.
        home = own_site.fetch(f"{root}/", headers=headers | cookie)
        script = re.search(r'"/chat(/static/[^"]+\.js)"', home.text)[1]
        assert own_site.fetch(root + script).status == 200
        url = f"ws://127.0.0.1:{own_site.port}{root}/ws/"
        with connect(url, origin="https://example.com", additional_headers=cookie, proxy=None) as tab:
            tab.send("{}")
            assert next_frame(tab, "error")["code"] == "invalid"


def test_the_longest_prompt_fits_in_a_request_and_in_a_frame(site):
    ann, text = site.create_user(), "😀" * 200_000
    thread = ann.new_thread()
    assert ann.prompt(thread, text)["message"]["text"] == text
    with ann.socket(compression="deflate") as tab:
        assert "Sec-WebSocket-Extensions" not in tab.response.headers
        tab.send(json.dumps({"type": "prompt", "thread": thread, "text": text, "ref": "long"}))
        assert next_frame(tab, "ack")["ref"] == "long"


def test_an_unknown_host_is_refused_but_may_check_health(site):
    assert site.fetch("/accounts/login/", headers={"Host": "elsewhere.example"}).status == 400
    assert site.fetch("/healthz", headers={"Host": "elsewhere.example"}).status == 200


def test_a_missing_page_shows_no_debug_details(site):
    page = site.fetch("/no/such/page/")
    assert page.status == 404
    assert "nothing at this address" in page.text
