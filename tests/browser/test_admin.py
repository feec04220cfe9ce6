import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.support.model_server import CHAT_MODEL

KEY = "sk-of-the-lab"
WIDE_USAGE = """
from uuid import uuid4
from django.utils import timezone
from threads.usage.models import UsageRecord
UsageRecord.objects.create(
    model="openrouter:meta_llama/llama_3.3_70b_instruct", input_tokens=123456, output_tokens=12345,
    thread=uuid4(), estimated=True, seconds=12.3, cost="1.2345", day=timezone.localdate(),
)
"""


@pytest.fixture(scope="module")
def root(site):
    return site.create_user(staff=True)


def open_admin(tabs, user, path=""):
    tab = tabs.at(user, f"/admin/{path}")
    return tab.page, f"{tab.url}/admin/"


def test_a_provider_is_added_and_tested_and_answers_for_an_agent(tabs, root, model_server):
    page, admin = open_admin(tabs, root, "threads/provider/add/")
    page.get_by_label("Name:").fill("lab")
    page.get_by_label("Base URL:").fill(model_server.url)
    page.get_by_label("Key:").fill(KEY)
    page.get_by_label("Model to try").fill(CHAT_MODEL)
    page.get_by_label("Model to try").press("Enter")
    expect(page.get_by_role("main").get_by_role("row", name="Prompt")).to_contain_text("It answered")
    expect(page.get_by_label("Key:")).to_have_value(KEY)
    assert violations(page) == []
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was added successfully")).to_be_visible()
    assert KEY not in page.content()
    assert violations(page) == []
    page.get_by_role("button", name="Test connection").click()
    page.get_by_label(CHAT_MODEL, exact=True).check()
    assert violations(page) == []
    page.get_by_role("button", name="Add the chosen models").click()
    expect(page.locator("#result_list")).to_contain_text(f"lab:{CHAT_MODEL}")

    page.goto(f"{admin}threads/agent/add/")
    for field, value in {"name": "of-the-lab", "title": "Lab", "model": f"lab:{CHAT_MODEL}"}.items():
        page.locator(f"#id_{field}").fill(value)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("table").get_by_role("link", name="Lab", exact=True).click()
    thread, reply = root.new_thread(agent="of-the-lab"), model_server.expect("For the lab")
    reply.send("From the lab").finish()
    root.prompt(thread, "For the lab")
    root.wait_idle(thread)
    assert (reply.request["model"], reply.headers["Authorization"]) == (CHAT_MODEL, f"Bearer {KEY}")

    # Other tests share the site, and its list of agents.
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Yes, I’m sure").click()
    expect(page.locator(".messagelist")).to_contain_text("deleted")


def test_stop_on_the_sessions_page_ends_the_answer_in_its_tab(tabs, root, ann, model_server):
    thread = ann.new_thread(title="A runaway")
    chat, reply = tabs.open(ann, thread), model_server.expect("Run away")
    reply.send("On and on")
    chat.say("Run away")
    expect(chat.answers).to_have_text(["On and on"])
    page, _admin = open_admin(tabs, root)
    page.get_by_role("link", name="Live sessions").click()
    expect(page.locator("#sessions")).to_contain_text(thread)
    assert violations(page) == []
    row = page.locator("#turns tr", has_text="A runaway")
    row.get_by_role("button", name="Stop").click()
    expect(page.locator(".messagelist")).to_contain_text("The turn has ended.")
    expect(row).to_have_count(0)
    reply.wait_closed()
    chat.expect_finished("On and on")


def test_reading_a_transcript_shows_in_the_read_log(tabs, root, answered):
    thread = answered("For Ann alone.")
    page, admin = open_admin(tabs, root, f"threads/thread/{thread}/change/")
    expect(page.locator("#transcript")).to_contain_text("For Ann alone.")
    page.goto(f"{admin}threads/reading/?q={thread}")
    expect(page.locator("#result_list .field-username")).to_have_text([root.username])
    expect(page.locator("#result_list .field-kind")).to_have_text(["transcript"])
    assert violations(page) == []


def test_every_list_and_add_page_opens_without_an_error(tabs, root):
    page, admin = open_admin(tabs, root)
    addresses = page.locator("#content-main table a").evaluate_all("(links) => links.map((a) => a.href)")
    assert {f"{admin}threads/reading/", f"{admin}threads/providermodel/add/"} <= set(addresses)
    assert [address for address in sorted(set(addresses)) if not page.goto(address).ok] == []


def test_usage_fits_a_laptop_and_a_phone_and_an_invitation_is_copied(tabs, site, root):
    made = site.run("shell", "--no-imports", "-c", WIDE_USAGE)
    assert made.returncode == 0, made.stderr
    page = tabs.at(
        root, "/admin/threads/usagerecord/", permissions=["clipboard-read", "clipboard-write"]
    ).page
    for width in (1366, 390):
        page.set_viewport_size({"width": width, "height": 650})
        assert page.locator(".results").evaluate("(list) => list.scrollWidth - list.clientWidth") == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.goto(page.url.replace("threads/usagerecord/", "accounts/invitation/add/"))
    page.get_by_label("For:").fill("Bob")
    page.get_by_role("button", name="Save", exact=True).dblclick()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.locator(".secret code").inner_text()


def test_a_form_that_is_submitted_twice_is_sent_once(tabs, root):
    tab = tabs.at(root, "/admin/")
    submit_twice = """form => [1, 2].map(
        () => form.dispatchEvent(new SubmitEvent("submit", {bubbles: true, cancelable: true}))
    )"""
    for path in ("admin/auth/group/add/", "accounts/password/change/", "accounts/settings/"):
        tab.page.goto(f"{tab.url}/{path}")
        form = tab.page.locator("form[method=post]:not(#import, .new-token)").last
        assert form.evaluate(submit_twice) == [True, False], path
