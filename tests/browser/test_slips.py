"""A slip of the hand or a refusal does one thing at most, and the page says what happened."""

from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER

REFUSED_FILE = {"detail": "file: Not this one.", "fields": {"file": ["Not this one."]}}


def double_click(tab, name, between):
    """The second click comes once the page has changed, and hits whatever is there by then."""
    tab.page.get_by_role("button", name=name, exact=True).last.click()
    between()
    tab.page.mouse.down(click_count=2)
    tab.page.mouse.up(click_count=2)


def test_a_double_click_acts_once_and_an_old_error_stays_gone(tabs, ann, model_server):
    tabs.tolerated.append("503")
    thread, writes = ann.new_thread(title="Twice"), []
    tab = tabs.open(ann, thread)
    tab.page.on("request", lambda sent: sent.method != "GET" and writes.append(sent.url.split("/")[-2]))
    model_server.expect("Go slowly").send("So far")
    tab.box.fill("Go slowly")
    double_click(tab, "Send", expect(tab.stop).to_be_visible)
    expect(tab.answers).to_have_text(["So far"])
    tab.say("Wanted")
    tab.say("Unwanted")
    expect(tab.queue.get_by_role("button", name="Remove")).to_have_count(2)
    double_click(tab, "Remove", lambda: expect(tab.queue).to_have_count(1))
    assert "cancel" not in writes

    tab.page.route("**/cancel/", lambda route: route.fulfill(status=503, json={"detail": "Busy."}), times=1)
    tab.stop.click()
    expect(tab.page.get_by_role("alert")).to_have_text("Busy.")
    following = model_server.expect("Wanted").send("Next")
    ann.post(f"threads/{thread}/cancel/")
    expect(tab.answers).to_have_text(["So far", "Next"])
    expect(tab.page.get_by_role("alert")).to_have_count(0)
    following.finish()
    tab.expect_finished("So far", "Next")

    tab.page.get_by_role("button", name="Fork from here").first.dblclick()
    expect(tab.page).not_to_have_url(f"{tab.url}/t/{thread}/")
    assert writes.count("fork") == 1


def test_a_new_chat_keeps_its_prompt_until_the_server_takes_it(tabs, ann):
    tabs.tolerated += ["400", "ERR_INTERNET_DISCONNECTED", "WebSocket"]
    tab, made = tabs.open(ann), []
    tab.page.on("request", lambda sent: sent.url.endswith("/threads/") and made.append(sent))
    text = "long " * 40_001
    tab.box.fill(text)
    tab.box.press("Enter")
    alert = tab.page.get_by_role("alert")
    expect(alert).to_have_text("The message text can hold at most 200,000 characters, not 200,005.")
    assert (tab.page.url, tab.box.input_value()) == (f"{tab.url}/", text)

    files = [{"name": f"{'long name ' * 5}{n}.txt", "mimeType": "", "buffer": b"x"} for n in range(11)]
    tab.page.route("**/attachments/", lambda route: route.fulfill(status=400, json=REFUSED_FILE))
    tab.box.fill("Shorter")
    expect(alert).to_have_count(0)
    tab.page.locator("input[type=file]").set_input_files(files)
    expect(tab.page.locator(".file[data-state=failed]")).to_have_count(11)
    expect(alert).to_have_text(f"“{files[0]['name']}” isn’t attached. Not this one.")
    expect(alert).to_be_in_viewport()
    tab.page.get_by_role("button", name="Leave out failed files").click()

    tab.page.context.set_offline(True)
    tab.page.evaluate("wire.socket.onclose({code: 1006})")
    expect(tab.page.locator(".connection")).to_contain_text("Your draft is kept")
    tab.page.context.set_offline(False)
    tab.say("Shorter")
    tab.expect_finished(DEFAULT_ANSWER)
    assert len(made) == 1
    times = [message["created_at"] for message in ann.messages(tab.thread)]
    assert [time.get_attribute("datetime") for time in tab.scroller.locator("time").all()] == times


def test_enter_attaches_no_chat_that_merely_holds_the_word(tabs, ann, answered):
    answered("Ask quentin about it.")
    thread = ann.new_thread(title="Here")
    tab = tabs.open(ann, thread)
    tab.box.fill("Thanks @quentin")
    expect(tab.page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    tab.box.press("Enter")
    sent = tab.wait_sent("prompt", thread)[0]
    assert (sent["text"], sent["mentions"]) == ("Thanks @quentin", [])
    tab.box.fill("@quentin")
    expect(tab.page.get_by_role("listbox").get_by_role("option").first).to_be_visible()
    tab.box.press("ArrowDown")
    tab.box.press("Enter")
    expect(tab.page.locator(".composer .chip")).to_have_count(1)


def test_toasts_tell_of_a_failed_answer_and_a_refused_prompt_elsewhere(tabs, ann, model_server):
    thread = ann.new_thread(title="Doomed")
    reply = model_server.expect("Fail later")
    tab = tabs.open(ann, thread)
    tab.say("Fail later")
    expect(tab.row(thread).get_by_role("img", name="Answering")).to_be_visible()
    tab.page.evaluate("wire.hold()")
    tab.say("long " * 40_001)
    tab.page.locator(".sidebar .new-chat").click()
    tab.page.evaluate("wire.release()")
    toast = tab.page.locator(".toast p", has_text="Doomed")
    expect(toast).to_have_text("Your message to “Doomed” was not sent")
    reply.fail(400)
    expect(toast).to_have_text("The answer in “Doomed” failed")
