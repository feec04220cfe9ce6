import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.support.client import wait_for

PHONE = {"width": 390, "height": 780}
FILL = """
import json
from agentsite.accounts.models import User
from agentsite.demo.samples import fill
print(json.dumps(fill(User.objects.get(username={!r}), User.objects.get(username={!r})), default=str))
"""


@pytest.fixture(scope="module")
def owner(site):
    return site.create_user(staff=True)


@pytest.fixture(scope="module")
def samples(site, owner, bob):
    filled = site.run("shell", "--no-imports", "-c", FILL.format(owner.username, bob.username))
    assert filled.returncode == 0, filled.stderr
    return json.loads(filled.stdout)


def test_axe_notices_a_button_without_a_name(tabs, owner):
    page = tabs.open(owner).page
    page.evaluate("document.body.prepend(document.createElement('button'))")
    assert any("button-name" in line for line in violations(page))


def test_the_pages_around_signing_in(tabs, site):
    tabs.tolerated += ["status of 403", "status of 404"]
    page, found = tabs.stranger(site.url), []
    for path in ("/nothing-here", "/accounts/login/"):
        page.goto(site.url + path)
        found += violations(page)
    for expected, forget_csrf in (("ul.errorlist", False), ("h1:has-text('Not allowed')", True)):
        page.locator("[name=username]").fill("nobody")
        page.locator("[name=password]").fill("wrong")
        if forget_csrf:
            page.context.clear_cookies()
        page.keyboard.press("Enter")
        expect(page.locator(expected)).to_be_visible()
        found += violations(page)
    assert found == []


def test_the_sample_threads_and_the_project(tabs, owner, samples):
    tab = tabs.open(owner)
    expect(tab.row(samples["shared"])).to_be_visible()
    found = violations(tab.page)
    for name in ("shared", "maths", "scripts", "approval"):
        tab.visit(samples[name])
        tab.page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        found += violations(tab.page)
    expect(tab.question).to_contain_text("payment")
    tab.page.goto(f"{tab.url}/p/{samples['project']}/")
    expect(tab.page.get_by_role("heading", name="Sample: release")).to_be_visible()
    assert found + violations(tab.page) == []


def test_a_thread_that_streams_queues_and_is_deleted(tabs, owner, model_server):
    thread = owner.new_thread(title="States")
    tab = tabs.open(owner, thread)
    model_server.expect("Stream for axe").send("So far")
    tab.say("Stream for axe")
    expect(tab.answers).to_have_text(["So far"])
    tab.say("And then")
    expect(tab.queue).to_have_count(1)
    found = violations(tab.page)
    owner.delete(f"threads/{thread}/")
    expect(tab.page.locator(".gone")).to_be_visible()
    assert found + violations(tab.page) == []


def test_the_menu_and_the_dialogs(tabs, owner, samples):
    tab = tabs.open(owner, samples["shared"])
    found = []
    for name in ("Chat options", "Share", "Summarize"):
        tab.header.get_by_role("button", name=name).click()
        expect(tab.page.locator("dialog[open], .menu:popover-open")).to_be_visible()
        found += violations(tab.page)
        tab.page.keyboard.press("Escape")
    tab.choose("Rename")
    expect(tab.dialog).to_be_visible()
    assert found + violations(tab.page) == []


def test_search_shortcuts_an_edit_and_a_file(tabs, owner, samples):
    tab = tabs.open(owner, samples["shared"])
    page = tab.page
    page.keyboard.press("Control+k")
    tab.dialog.get_by_role("combobox").fill("idempotency")
    expect(tab.dialog.locator("mark").first).to_be_visible()
    found = violations(page)
    page.keyboard.press("Control+/")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
    found += violations(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Edit prompt").first.press("Enter")
    page.locator("[type=file]").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"Notes"}
    )
    expect(page.get_by_role("button", name="Remove a.txt")).to_be_visible()
    assert found + violations(page) == []


def test_a_public_link(tabs, site, owner, samples):
    page = tabs.stranger(site.url)
    page.goto(owner.post(f"threads/{samples['shared']}/link/")["url"])
    expect(page.get_by_role("table")).to_be_visible()
    assert violations(page) == []


def test_the_first_run(chromium, own_site):
    own_site.start()
    link = wait_for(lambda: re.search(r"http\S+/setup/\S+", own_site.log), "the setup link")[0]
    found = []
    with chromium.new_page() as page:
        for address in (link, f"{own_site.url}/accounts/setup/wrong/"):
            page.goto(address)
            found += violations(page)
    assert found == []


def test_a_phone_and_its_drawer(tabs, owner, samples):
    tab = tabs.open(owner, samples["shared"], viewport=PHONE)
    found = violations(tab.page)
    tab.page.get_by_role("button", name="Show chats").click()
    expect(tab.row(samples["shared"])).to_be_visible()
    assert found + violations(tab.page) == []


def test_the_admin(tabs, owner, samples):
    tab = tabs.at(owner, "/admin/")
    found = violations(tab.page)
    for path in (
        "threads/thread/",
        f"threads/thread/{samples['approval']}/change/",
        "threads/thread/sessions/",
        "threads/agent/add/",
        "threads/mcpserver/add/",
        f"threads/project/{samples['project']}/change/",
    ):
        assert tab.page.goto(f"{tab.url}/admin/{path}").ok
        found += violations(tab.page)
    assert found == []
