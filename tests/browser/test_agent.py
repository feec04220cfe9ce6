import pytest
from playwright.sync_api import expect

from tests.support.client import wait_for
from tests.support.model_server import DEFAULT_ANSWER, DEFAULT_SUMMARY

MARKUP = "<img src=x onerror=alert(1)> **not bold**"


def plan(*statuses):
    steps = ["Compare the two routes", "Look for earlier trips", "Recommend one"]
    return {"entries": [{"content": c, "status": s} for c, s in zip(steps, statuses, strict=True)]}


def card(tab, name):
    return tab.page.locator(".tool", has=tab.page.locator("summary code", has_text=name)).last


@pytest.fixture
def thread(ann, careful):
    return ann.new_thread(title="A trip", agent=careful)


def test_two_tabs_show_a_plan_two_parallel_subagents_and_an_approval(tabs, ann, bob, thread, model_server):
    ann.post(f"threads/{thread}/members/", username=bob.username, role="editor")
    both = anns, bobs = tabs.open(ann, thread), tabs.open(bob, thread)
    first, second, third = (model_server.expect("Train or ferry") for _ in range(3))
    train, ferry = model_server.expect("Price the train"), model_server.expect("Price the ferry")
    first.send("I’ll compare both.").call("update_plan", plan("in_progress", "pending", "pending"))
    first.call("spawn_agent", {"task": "Price the train"}).call("spawn_agent", {"task": "Price the ferry"})
    first.finish()
    anns.say("Train or ferry to Oslo?")

    train.send("The train costs")
    ferry.send("The ferry costs")
    for tab in both:
        expect(tab.page.locator(".plan")).to_contain_text("0 of 3 done")
        expect(tab.subagents.locator(".output")).to_have_text(["The train costs", "The ferry costs"])
    left, right = (subagent.bounding_box() for subagent in anns.subagents.all())
    assert left["y"] == right["y"]

    second.call("update_plan", plan("completed", "in_progress", "pending"))
    second.call("search_threads", {"query": "Oslo"}).finish()
    train.send(" €90.").finish()
    ferry.send(" €140.").finish()
    for tab in both:
        expect(tab.page.locator(".plan")).to_contain_text("1 of 3 done")
        expect(tab.question).to_contain_text("Oslo")
        expect(tab.row(thread).get_by_role("img", name="Waiting")).to_be_visible()
    bobs.visit(thread)
    bobs.question.get_by_role("button", name="Allow once").click()

    third.send("Take the train.").finish()
    for tab in both:
        tab.expect_finished("I’ll compare both.", "Take the train.")
        expect(tab.question).to_be_hidden()
        expect(card(tab, "search_threads")).to_contain_text(f"Approved by {bob.username}")
        expect(tab.subagents.locator(".output")).to_have_text(
            ["The train costs €90.", "The ferry costs €140."]
        )


def test_a_subagents_chat_is_read_only_and_closing_its_card_does_not_cut_it(tabs, ann, thread, model_server):
    tab = tabs.open(ann, thread)
    model_server.expect("Delegate it").call("spawn_agent", {"task": "Count the boats"}).finish()
    child = model_server.expect("Count the boats").send("One,")
    tab.say("Delegate it")
    expect(tab.subagents).to_contain_text("One,")
    tab.subagents.get_by_role("link").click()
    expect(tab.answers).to_have_text(["One,"])
    expect(tab.box).to_have_count(0)
    child_id = tab.thread

    tab.page.get_by_role("link", name="Back to the main chat").click()
    expect(tab.subagents).to_contain_text("One,")
    tab.subagents.locator("summary").click()
    expect(tab.subagents).not_to_contain_text("One,")
    tab.page.go_back()
    child.send(" two.").finish()
    expect(tab.answers).to_have_text(["One, two."])
    assert tab.sent("close", child_id) == []


def test_a_failed_call_shows_its_name_arguments_and_error_as_text(tabs, ann, thread, model_server):
    tab = tabs.open(ann, thread)
    reply = model_server.expect("Call badly").call("<b>nothing</b>", MARKUP)
    reply.call("read_thread", '{"id": "x", "before": 12345678901234567891}').finish()
    tab.say("Call badly")
    tab.expect_finished(DEFAULT_ANSWER)
    failed = card(tab, "nothing")
    expect(failed.locator("summary")).to_contain_text("Failed")
    failed.locator("summary").click()
    expect(failed.locator("dd")).to_have_text(MARKUP)
    expect(failed.get_by_role("group", name="Result")).to_contain_text("No tool named <b>nothing</b>")
    expect(card(tab, "read_thread").locator("dd")).to_have_text(["x", "12345678901234567891"])


def test_a_viewer_only_sees_a_question_that_an_editor_answers(tabs, ann, bob, thread, model_server):
    ann.post(f"threads/{thread}/members/", username=bob.username, role="viewer")
    anns, bobs = tabs.open(ann, thread), tabs.open(bob, thread)
    model_server.expect("Ask me").call("ask_user", {"question": MARKUP, "options": ["Red", "Blue"]}).finish()
    anns.say("Ask me")
    expect(bobs.question).to_contain_text(MARKUP)
    expect(bobs.question.get_by_role("button")).to_have_count(0)
    expect(anns.question.get_by_role("button")).to_have_text(["Red", "Blue"])
    anns.say("Green")
    expect(anns.question).to_be_hidden()
    expect(anns.queue).to_have_count(0)
    expect(card(bobs, "ask_user")).to_contain_text(f"Answered by {ann.username}")
    expect(card(bobs, "ask_user").locator(".result")).to_have_text("Green")


def test_losing_the_race_to_answer_is_no_error(tabs, ann, thread, model_server):
    tabs.tolerated.append("409")
    tab = tabs.open(ann, thread)
    model_server.expect("Search it").call("search_threads", {"query": "boats"}).finish()
    tab.say("Search it")
    # The page hasn't heard yet of the answer that won.
    tab.page.route("**/answer/", lambda route: route.fulfill(status=409, json={"detail": "Answered."}))
    reject = tab.question.get_by_role("button", name="Reject")
    with tab.page.expect_response("**/answer/"):
        reject.click()
    expect(reject).to_be_enabled()
    expect(tab.page.get_by_role("alert")).to_have_count(0)

    tab.page.unroute("**/answer/")
    reject.click()
    expect(card(tab, "search_threads")).to_contain_text(f"Rejected by {ann.username}")


def test_an_agent_is_picked_for_a_new_chat_and_changed_later(tabs, ann, careful):
    tab = tabs.open(ann)
    picker = tab.page.get_by_title("Agent and model")
    picker.click()
    tab.page.get_by_role("button", name="Careful").click()
    tab.say("Hello")
    tab.expect_finished(DEFAULT_ANSWER)
    assert ann.get(f"threads/{tab.thread}/")["agent"] == careful

    other = tabs.open(ann, tab.thread)
    picker.click()
    tab.page.get_by_role("button", name="Assistant").click()
    expect(other.page.get_by_title("Agent and model")).to_contain_text("Assistant")


def test_a_long_thread_shows_its_gauge_and_the_summary_where_it_was_compacted(tabs, ann, thread):
    tab = tabs.open(ann, thread)
    tab.say("word " * 2000)
    tab.expect_finished(DEFAULT_ANSWER)
    share = ann.get(f"threads/{thread}/")["context"]["used"] / 8000
    gauge = tab.page.get_by_role("meter", name="Context used")
    wait_for(lambda: abs(int(gauge.get_attribute("aria-valuenow")) - 100 * share) <= 0.5, "the gauge")

    tab.say("more " * 3000)
    tab.expect_finished(DEFAULT_ANSWER, DEFAULT_ANSWER)
    marker = tab.page.locator(".answer + .compaction:has(+ .prompt)")
    marker.locator("summary").click()
    expect(marker.get_by_text(DEFAULT_SUMMARY)).to_be_visible()


def test_a_tool_that_is_always_allowed_is_listed_and_taken_back(tabs, ann, thread, model_server):
    tab = tabs.open(ann, thread)
    model_server.expect("Look it up").call("search_threads", {"query": "Oslo"}).finish()
    tab.say("Look it up")
    tab.question.get_by_role("button", name="Always allow").click()
    tab.expect_finished(DEFAULT_ANSWER)
    tab.choose("Always allowed")
    tab.dialog.get_by_role("listitem").filter(has_text="search_threads").get_by_role("button").click()
    expect(tab.dialog).to_contain_text("No tool is always allowed")
