import pytest
from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER


@pytest.fixture
def busy(tabs, ann, model_server):
    """A tab whose answer is half written, and the reply that writes it."""
    tab = tabs.open(ann, ann.new_thread(title="Busy"))
    reply = model_server.expect("Take your time").send("So far")
    tab.say("Take your time")
    expect(tab.answers).to_have_text(["So far"])
    yield tab, reply
    reply.finish()


def test_queued_prompts_are_edited_removed_and_sent_now(busy):
    tab, _ = busy
    tab.say("Unwanted")
    tab.say("Misspeled")
    expect(tab.queue.get_by_role("button", name="Remove")).to_have_count(2)
    tab.queue.first.get_by_role("button", name="Remove").click()
    expect(tab.queue).to_have_count(1)
    tab.queue.get_by_role("button", name="Edit").click()
    tab.dialog.get_by_role("textbox").fill("Misspelled")
    tab.dialog.get_by_role("button", name="Save").click()
    expect(tab.queue).to_contain_text("Misspelled")
    tab.queue.get_by_role("button", name="Send now").click()
    tab.queue.get_by_role("button", name="Interrupt").click()
    tab.expect_finished("So far", DEFAULT_ANSWER)
    expect(tab.prompts).to_have_text(["Take your time", "Misspelled"])


def test_an_edit_that_comes_too_late_keeps_its_words(tabs, busy):
    tabs.tolerated.append("409")
    tab, reply = busy
    tab.say("Next")
    tab.queue.get_by_role("button", name="Edit").click()
    tab.dialog.get_by_role("textbox").fill("Better words")
    reply.finish()
    expect(tab.queue).to_have_count(0)
    tab.dialog.get_by_role("button", name="Save").click()
    expect(tab.dialog.get_by_role("alert")).to_be_visible()
    expect(tab.dialog.get_by_role("textbox")).to_have_value("Better words")


def test_a_steering_prompt_joins_the_running_turn(ann, busy):
    tab, reply = busy
    tab.page.get_by_role("combobox", name="When sent").select_option("steer")
    tab.say("In French")
    expect(tab.queue).to_contain_text("Joins at the next step")
    reply.call("update_plan", {"entries": []}).finish()
    tab.expect_finished("So far", DEFAULT_ANSWER)
    assert len({message["turn"] for message in ann.messages(tab.thread)}) == 1


def test_a_refused_stop_says_why(tabs, busy):
    tabs.tolerated.append("503")
    tab, _ = busy
    tab.page.route("**/cancel/", lambda route: route.fulfill(status=503, json={"detail": "Too busy."}))
    tab.stop.click()
    expect(tab.page.get_by_role("alert")).to_have_text("Too busy.")


def test_a_prompt_that_a_snapshot_shortened_is_edited_and_shown_whole(busy):
    tab, _ = busy
    texts = [f"{'word ' * 30_000}end {number}" for number in range(3)]
    for count, text in enumerate(texts, 1):
        tab.say(text)
        expect(tab.queue.get_by_role("button", name="Remove")).to_have_count(count)
    tab.page.reload()
    expect(tab.queue.last).to_contain_text("word …")
    tab.queue.last.get_by_role("button", name="Edit").click()
    expect(tab.dialog.get_by_role("textbox")).to_have_value(texts[2])
    tab.dialog.get_by_role("button", name="Cancel").click()
    tab.queue.last.get_by_role("button", name="Send now").click()
    tab.queue.last.get_by_role("button", name="Interrupt").click()
    expect(tab.prompts.nth(1)).to_contain_text("end 2")
