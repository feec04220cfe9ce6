import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import Tab
from tests.support.client import PATIENCE

# The headless shell is the same engine without the browser's own windows, which cost more than a test does.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = [
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


# Playwright keeps an event loop running in this thread, which must be gone before any asyncio test starts.
@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    assert path, "The browser tests need Chromium on PATH."
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def cookies():
    """By site and user, so that each signs in once."""
    return {}


@pytest.fixture(scope="package")
def ann(site):
    return site.create_user()


@pytest.fixture(scope="package")
def bob(site):
    return site.create_user()


class Tabs:
    """Opens signed-in tabs, and records their console errors and their requests outside the site."""

    def __init__(self, chromium, cookies):
        self.chromium, self.cookies = chromium, cookies
        self.contexts, self.faults, self.tolerated = [], [], []

    def open(self, user, thread=None, root="", **options):
        url = f"http://127.0.0.1:{user.port}{root}"
        context = self.chromium.new_context(storage_state=self.cookies.get(user), **options)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(path=Path(__file__).with_name("wire.js"))
        context.on("request", lambda request: self._note_if_foreign(request.url, url))
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        if user not in self.cookies:
            page.goto(f"{url}/")
            page.locator("[name=username]").fill(user.username)
            page.locator("[name=password]").fill(user.password)
            page.keyboard.press("Enter")
            page.wait_for_url(f"{url}/")
            self.cookies[user] = context.storage_state()
        return Tab(page, url).visit(thread)

    def _note_if_foreign(self, address, site_url):
        if not address.startswith(f"{site_url}/"):
            self.faults.append(f"a request outside the site: {address}")


@pytest.fixture
def tabs(chromium, cookies):
    tabs = Tabs(chromium, cookies)
    yield tabs
    for context in tabs.contexts:
        context.close()
    assert [fault for fault in tabs.faults if not any(part in fault for part in tabs.tolerated)] == []


@pytest.fixture
def answered(ann, model_server):
    """Makes a thread of Ann's with one finished turn."""

    def make(answer="First answer."):
        thread = ann.new_thread(title="A chat")
        model_server.expect("The opening question").send(answer).finish()
        ann.prompt(thread, "The opening question")
        ann.wait_idle(thread)
        return thread

    return make


_CREATE_AGENT = """
from django.contrib.auth.models import Group
from agentsite.accounts.models import User
from threads.models import Agent
group = Group.objects.create(name="careful")
group.user_set.add(User.objects.get(username={0!r}))
agent = Agent.objects.create(
    name="careful", title="Careful", tools={{"search_threads": "confirm"}}, context_tokens=8000
)
agent.groups.add(group)
"""


@pytest.fixture(scope="package")
def careful(site, ann):
    """An agent with a small window, which needs approval to search. Only Ann can choose it."""
    made = site.run("shell", "--no-imports", "-c", _CREATE_AGENT.format(ann.username))
    assert made.returncode == 0, made.stderr
    return "careful"
