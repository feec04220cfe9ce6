"""deploy/nginx.conf itself, in a real nginx. Only its ports, name and certificate are replaced."""

import http.client
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.client import PATIENCE, Response, fetch, next_frame, wait_for
from tests.support.mcp_client import connected, use
from tests.support.server import Site

SAMPLE = Path(__file__).parents[2] / "deploy/nginx.conf"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")


class Browser:
    """Keeps cookies, and trusts only the test's certificate."""

    def __init__(self, port, plain_port, certificate):
        self.port, self.plain_port, self.origin = port, plain_port, f"https://127.0.0.1:{port}"
        self.tls = ssl.create_default_context(cafile=certificate)
        self.cookies = {}

    @property
    def cookie(self):
        return {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}

    @contextmanager
    def open(self, path, method="GET", body=None, headers=None):
        link = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=self.tls)
        with closing(link):
            link.request(method, path, body, self.cookie | (headers or {}))
            yield link.getresponse()

    def fetch(self, *request):
        with self.open(*request) as response:
            for line in response.headers.get_all("Set-Cookie", []):
                self.cookies.update([line.split(";")[0].split("=", 1)])
            return Response(response.status, response.headers, response.read())

    def post(self, path, body, **headers):
        usual = {"Origin": self.origin, "X-CSRFToken": self.cookies["csrftoken"]}
        return self.fetch(
            path, "POST", json.dumps(body), usual | {"Content-Type": "application/json"} | headers
        )

    def socket(self, origin):
        url = f"wss://127.0.0.1:{self.port}/chat/ws/"
        return connect(url, ssl=self.tls, origin=origin, additional_headers=self.cookie, proxy=None)


@contextmanager
def nginx(folder, port, plain_port, site_port):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout privkey.pem"
    certificate = "-x509 -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out fullchain.pem"
    subprocess.run(f"openssl req {key} {certificate}".split(), cwd=folder, check=True, capture_output=True)
    sample = SAMPLE.read_text()
    for theirs, ours in {
        "127.0.0.1:8000;": f"127.0.0.1:{site_port};",
        "listen 80;": f"listen 127.0.0.1:{plain_port};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "/etc/ssl/example.com": str(folder),
        "server_name example.com": "server_name 127.0.0.1",
    }.items():
        assert theirs in sample
        sample = sample.replace(theirs, ours)
    spools = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {spools}\n{sample}}}")

    def answers():
        assert process.poll() is None, "nginx refused the sample"
        with suppress(OSError):
            return fetch(plain_port, "/")

    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(answers, "nginx")
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module")
def browser(model_server, tmp_path_factory):
    """Signed in through the form."""
    folder = tmp_path_factory.mktemp("nginx")
    site = Site(folder, model_server)
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        port, plain_port = one.getsockname()[1], other.getsockname()[1]
    site.settings["AGENTSITE_URL"] = f"https://127.0.0.1:{port}/chat/"
    with nginx(folder, port, plain_port, site.port), site:
        ann, browser = site.create_user(), Browser(port, plain_port, folder / "fullchain.pem")
        login = browser.fetch("/chat/").headers["Location"]
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.fetch(login).text)[1]
        form = urlencode({"csrfmiddlewaretoken": token, "username": ann.username, "password": ann.password})
        headers = {"Origin": browser.origin, "Content-Type": "application/x-www-form-urlencoded"}
        assert browser.fetch(login, "POST", form, headers).headers["Location"] == "/chat/"
        browser.token = ann.token
        yield browser


def new_thread(browser):
    return browser.post("/chat/api/v1/threads/", {}).json()["id"]


def test_the_page_and_its_static_files_arrive_over_strict_https(browser):
    page = browser.fetch("/chat/")
    assert page.headers["Strict-Transport-Security"] == "max-age=2592000"
    files = re.findall(r'"(/[^"]+\.(?:js|css|svg))"', page.text)
    assert {browser.fetch(path).status for path in files} == {200}


def test_plain_http_and_a_missing_slash_lead_to_the_site(browser):
    assert fetch(browser.plain_port, "/chat/").headers["Location"] == "https://127.0.0.1/chat/"
    assert browser.fetch("/chat").headers["Location"] == f"{browser.origin}/chat/"


def test_a_write_needs_the_csrf_token_and_the_sites_origin(browser):
    assert browser.post("/chat/api/v1/threads/", {}).status == 201
    assert browser.post("/chat/api/v1/threads/", {}, **{"X-CSRFToken": ""}).status == 403
    assert browser.post("/chat/api/v1/threads/", {}, Origin="https://elsewhere.example").status == 403
    with pytest.raises(InvalidStatus), browser.socket("https://elsewhere.example"):
        pass


def test_a_link_to_the_next_page_has_the_public_address(browser):
    for _ in range(2):
        browser.post(f"/chat/api/v1/threads/{new_thread(browser)}/messages/", {"text": "Hello"})
    link = browser.fetch("/chat/api/v1/threads/?limit=1").json()["next"]
    assert link.startswith(f"{browser.origin}/chat/api/v1/threads/")


def test_a_token_reaches_the_socket_and_the_event_stream_before_the_answer_ends(browser, model_server):
    thread, reply = new_thread(browser), model_server.expect("through nginx")
    with browser.socket(browser.origin) as tab, browser.open(f"/chat/api/v1/threads/{thread}/events/") as sse:
        events = (json.loads(line[5:]) for line in sse if line.startswith(b"data:"))
        assert next(events)["type"] == "snapshot"
        tab.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(tab, "snapshot")
        tab.send(json.dumps({"type": "prompt", "thread": thread, "text": "through nginx"}))
        reply.send("First")
        assert next_frame(tab, "message.delta")["text"] == "First"
        assert next(event for event in events if event["type"] == "message.delta")["text"] == "First"
        reply.finish()


async def test_an_mcp_client_asks_an_agent_below_the_sub_path(browser):
    async with connected(f"{browser.origin}/chat/mcp/", browser.token, verify=browser.tls) as client:
        asked = await use(client, "ask_agent", text="Through nginx")
    assert (asked["status"], asked["url"]) == ("finished", f"{browser.origin}/chat/t/{asked['thread']}/")
