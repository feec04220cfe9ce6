from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER, DEFAULT_SUMMARY


def test_a_chat_is_mentioned_by_keyboard_and_its_chip_opens_the_summary(tabs, ann, answered):
    other = answered()
    ann.patch(f"threads/{other}/", title="Zeppelin budget")
    tab = tabs.open(ann, ann.new_thread(title="Here"))
    tab.box.fill("Compare with @zepp")
    expect(tab.page.get_by_role("listbox").get_by_role("option")).to_have_text(["Zeppelin budget Chat"])
    tab.box.press("Enter")
    expect(tab.box).to_have_value("Compare with ")
    tab.box.press("Enter")
    tab.expect_finished(DEFAULT_ANSWER)
    expect(tab.page.locator(".composer .chip")).to_have_count(0)
    tab.scroller.get_by_role("button", name="Zeppelin budget").click()
    expect(tab.dialog).to_contain_text(DEFAULT_SUMMARY)


def test_a_new_chat_from_a_summary_mentions_the_old_one(tabs, ann, answered):
    old = answered()
    tab = tabs.open(ann, old)
    tab.choose("New chat from summary")
    expect(tab.page.locator(".composer .chip")).to_have_text("A chat")
    tab.say("Go on")
    tab.expect_finished(DEFAULT_ANSWER)
    assert [mention["thread"] for mention in ann.messages(tab.thread)[0]["mentions"]] == [old]


def test_a_new_chat_from_a_summary_stays_in_the_project_and_takes_only_the_last_summary(tabs, ann, answered):
    project = ann.post("projects/", name="Airships")["id"]
    first, second = answered(), answered()
    for thread, title in ((first, "First"), (second, "Second")):
        ann.patch(f"threads/{thread}/", title=title, project=project)
    tab = tabs.open(ann)
    for thread, title in ((first, "First"), (second, "Second")):
        tab.visit(thread)
        expect(tab.page.get_by_role("navigation").get_by_text("Airships")).to_be_visible()
        tab.choose("New chat from summary")
        expect(tab.page.locator(".composer .chip")).to_have_text([title])
    tab.say("Go on")
    tab.expect_finished(DEFAULT_ANSWER)
    assert ann.get(f"threads/{tab.thread}/")["project"] == project


def test_a_refused_mention_goes_back_to_the_composer_with_its_prompt(tabs, ann, bob, answered):
    ann.patch(f"threads/{answered()}/", title="Private salaries")
    shared = ann.new_thread(title="Shared")
    ann.post(f"threads/{shared}/members/", username=bob.username, role="viewer")
    tab = tabs.open(ann, shared)
    tab.box.fill("See @salaries")
    tab.page.get_by_role("option", name="Private salaries").click()
    tab.box.press("Enter")
    expect(tab.queue.get_by_role("alert")).to_contain_text("Not sent.")
    tab.queue.get_by_role("button", name="Edit").click()
    tab.page.get_by_role("button", name="Remove Private salaries").click()
    tab.box.press("Enter")
    tab.expect_finished(DEFAULT_ANSWER)
