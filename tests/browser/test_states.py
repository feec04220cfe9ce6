from playwright.sync_api import expect


def test_a_thread_says_that_it_is_loading_and_then_that_it_is_empty(tabs, ann):
    thread = ann.new_thread(title="Empty")
    tab = tabs.open(ann)
    expect(tab.box).to_be_visible()
    tab.page.evaluate("wire.hold()")
    # An empty thread is not listed, so only its address leads there.
    tab.page.evaluate("id => history.pushState(null, '', `/t/${id}/`)", thread)
    tab.page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")
    expect(tab.scroller).to_have_text("Loading messages…")
    tab.page.evaluate("wire.release()")
    expect(tab.scroller).to_have_text("No messages yet.")


def test_the_page_says_when_the_device_is_offline(tabs, ann, answered):
    tabs.tolerated.append("ERR_INTERNET_DISCONNECTED")
    tab = tabs.open(ann, answered())
    tab.page.context.set_offline(True)
    tab.page.evaluate("wire.socket.onclose?.({code: 1006})")
    expect(tab.page.locator(".connection")).to_contain_text("You’re offline")
    tab.page.context.set_offline(False)
    expect(tab.page.locator(".connection")).to_have_text("")


def test_leaving_before_the_first_token_loses_nothing_of_a_100_kb_answer(tabs, ann, model_server):
    lines = "".join(f"line {number:>44}\n" for number in range(2000))
    reply = model_server.expect("Write a lot")
    tab = tabs.open(ann)
    tab.say("Write a lot")
    expect(tab.stop).to_be_visible()
    tab.page.reload()
    expect(tab.stop).to_be_visible()

    reply.send(f"```\n{lines}")
    tab.box.press_sequentially("Meanwhile")
    reply.send("```\n\nThe end.").finish()
    expect(tab.page.get_by_text("The end.", exact=True)).to_be_in_viewport()
    assert tab.answers.locator("code").text_content() == lines
    expect(tab.prompts).to_have_text(["Write a lot"])
    expect(tab.box).to_have_value("Meanwhile")
