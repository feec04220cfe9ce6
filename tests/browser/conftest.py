from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import launched, sign_in
from tests.browser.tab import Tab
from tests.support.client import PATIENCE


# Playwright keeps an event loop running in this thread, which must be gone before any asyncio test starts.
@pytest.fixture(scope="package")
def chromium():
    expect.set_options(timeout=PATIENCE * 1000)
    with launched() as browser:
        yield browser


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
        return Tab(self._new_page(user, url, options), url).visit(thread)

    def at(self, user, path, **options):
        """A tab that goes straight to a path."""
        url = f"http://127.0.0.1:{user.port}"
        page = self._new_page(user, url, options)
        page.goto(url + path)
        return Tab(page, url)

    def stranger(self, url):
        """A blank page of somebody who is not signed in to the site at `url`."""
        return self._new_page(None, url, {})

    def close(self):
        while self.contexts:
            self.contexts.pop().close()

    def expect_loss_of_access(self):
        """A request that is under way, such as for a list of members, can cross a removal or a deletion."""
        self.tolerated.append("status of 404")

    def _new_page(self, user, url, options):
        context = self.chromium.new_context(storage_state=self.cookies.get(user), **options)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(path=Path(__file__).with_name("wire.js"))
        context.on("request", lambda request: self._note_if_foreign(request.url, url))
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        if user and user not in self.cookies:
            sign_in(context, user, url)
            self.cookies[user] = context.storage_state()
        return page

    def _note_if_foreign(self, address, site_url):
        if not address.startswith(f"{site_url}/"):
            self.faults.append(f"a request outside the site: {address}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Closes a test's tabs before any fixture takes its site or its data away, which they would report."""
    try:
        return (yield)
    finally:
        if "tabs" in item.funcargs:
            item.funcargs["tabs"].close()


@pytest.fixture
def tabs(chromium, cookies):
    tabs = Tabs(chromium, cookies)
    yield tabs
    tabs.close()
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
