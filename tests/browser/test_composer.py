from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER


def test_enter_that_confirms_a_composition_does_not_send(tabs, ann, answered):
    thread = answered()
    tab = tabs.open(ann, thread)
    keyboard = tab.page.context.new_cdp_session(tab.page)
    tab.box.focus()
    keyboard.send("Input.imeSetComposition", {"text": "にほん", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    keyboard.send("Input.insertText", {"text": "日本"})
    # As Safari reports it: after the composition has ended.
    tab.box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(tab.box).to_have_value("日本")
    assert tab.sent("prompt", thread) == []

    tab.box.press("Shift+Enter")
    tab.box.press("x")
    tab.box.press("Enter")
    assert [frame["text"] for frame in tab.wait_sent("prompt", thread)] == ["日本\nx"]


def test_a_refused_prompt_says_why_and_goes_back_to_the_composer(tabs, ann, answered):
    tab = tabs.open(ann, answered())
    text = "long " * 40_001
    tab.say(text)
    expect(tab.queue.get_by_role("alert")).to_contain_text("200")
    tab.queue.get_by_role("button", name="Edit").click()
    expect(tab.queue).to_have_count(0)
    assert tab.box.input_value() == text


def test_a_new_chat_makes_its_thread_on_the_first_prompt_and_keeps_the_text_if_it_cannot(tabs, ann):
    tabs.tolerated.append("net::ERR_FAILED")
    tab = tabs.open(ann)
    tab.page.route("**/api/v1/threads/", lambda route: route.abort(), times=1)
    tab.box.fill("Hello there")
    tab.box.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("can’t be reached")
    expect(tab.box).to_have_value("Hello there")

    tab.box.press("Enter")
    tab.expect_finished(DEFAULT_ANSWER)
    assert ann.messages(tab.thread)[0]["text"] == "Hello there"
    expect(tab.box).to_be_focused()
