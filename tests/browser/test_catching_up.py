import json
from uuid import uuid4

from playwright.sync_api import expect

from tests.support.model_server import SUMMARY_MODEL


def choose(message, option):
    message.get_by_role("button", name="More actions").click()
    message.get_by_role("button", name=option).click()


def test_a_member_catches_up_asks_aside_and_posts_back(tabs, ann, bob, answered, model_server):
    thread, marker = answered(), uuid4().hex
    ann.post(f"threads/{thread}/members/", username=bob.username, role="editor")
    for number in range(52):
        ann.post(f"threads/{thread}/notes/", text=f"Note {number} {marker}")
    seq = ann.get(f"threads/{thread}/")["seq"]

    tab = tabs.open(bob, thread, permissions=["clipboard-read", "clipboard-write"])
    page, first = tab.page, tab.page.locator(".new-line + .message")
    expect(first).to_contain_text("Note 0 ")
    expect(page.get_by_text("52 new")).to_be_in_viewport()
    tab.wait_until(lambda: bob.get(f"threads/{thread}/missed/")["first"] is None, "the thread to be read")
    summary = model_server.expect(marker, model=SUMMARY_MODEL).send("Ann counted.").finish()
    page.get_by_role("button", name="What did I miss?").click()
    expect(tab.dialog).to_contain_text("Ann counted.")
    asked = json.dumps(summary.request)
    assert "Note 0 " in asked
    assert "Note 51 " in asked
    assert "The opening question" not in asked
    assert ann.get(f"threads/{thread}/")["seq"] == seq
    page.keyboard.press("Escape")

    choose(first, "Copy link")
    expect(page.get_by_text("Link copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    choose(first, "Ask aside")
    expect(page.locator(".forked-from")).to_have_text("Your private fork ofA chat")
    model_server.expect("Is that so?").send("It **is** so.").finish()
    tab.say("Is that so?")
    page.get_by_role("button", name="Post back as a note").click()
    expect(tab.dialog.get_by_role("textbox")).to_have_value("It **is** so.")
    tab.dialog.get_by_role("textbox").fill("It **is** so, I checked.")
    tab.dialog.get_by_role("button", name="Post", exact=True).click()
    posted = page.locator(".posted-back")
    expect(posted).to_be_in_viewport()
    expect(posted).to_contain_text("edited")
    expect(posted.locator("strong")).to_have_text("is")

    page = tabs.stranger(tab.url)
    page.goto(link)
    page.get_by_label("Username").fill(ann.username)
    page.get_by_label("Password", exact=True).fill(ann.password)
    page.keyboard.press("Enter")
    expect(page.locator("[data-found]")).to_contain_text("Note 0 ")
    expect(page.locator("[data-found]")).to_be_in_viewport()
