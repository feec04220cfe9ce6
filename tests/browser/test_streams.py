from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER


def test_closing_one_tab_in_mid_answer_leaves_the_other_working(tabs, ann, model_server):
    reply = model_server.expect("two tabs").send("Half")
    first = tabs.open(ann)
    first.say("A question for two tabs")
    second = tabs.open(ann, first.thread)
    expect(first.answers).to_have_text(["Half"])
    expect(second.answers).to_have_text(["Half"])

    first.page.close()
    reply.send(" and whole.").finish()
    second.expect_finished("Half and whole.")
    second.say("And again")
    second.expect_finished("Half and whole.", DEFAULT_ANSWER)


def test_a_refresh_in_mid_answer_shows_the_answer_whole_and_once(tabs, ann, model_server):
    reply = model_server.expect("refresh me").send("Before,")
    tab = tabs.open(ann)
    tab.say("Please refresh me")
    expect(tab.answers).to_have_text(["Before,"])

    tab.page.reload()
    expect(tab.answers).to_have_text(["Before,"])
    expect(tab.stop).to_be_visible()
    reply.send(" after.").finish()
    tab.expect_finished("Before, after.")
    expect(tab.prompts).to_have_text(["Please refresh me"])


def test_two_threads_stream_in_one_tab_and_stop_ends_only_one(tabs, ann, model_server):
    apples, pears = model_server.expect("about apples"), model_server.expect("about pears")
    tab = tabs.open(ann)
    tab.say("Talk about apples")
    expect(tab.stop).to_be_visible()
    apple_thread = tab.thread
    tab.page.get_by_role("link", name="New chat", exact=True).click()
    expect(tab.prompts).to_have_count(0)
    tab.say("Talk about pears")
    pear_thread = tab.thread

    apples.send("Apples")
    pears.send("Pears")
    expect(tab.answers).to_have_text(["Pears"])
    for thread in (apple_thread, pear_thread):
        expect(tab.row(thread).get_by_label("Answering")).to_be_visible()

    tab.stop.click()
    pears.wait_closed()
    tab.expect_finished("Pears")
    expect(tab.scroller.get_by_text("Stopped", exact=True)).to_be_visible()
    expect(tab.row(pear_thread).get_by_label("Answering")).to_be_hidden()

    apples.send(" keep")
    tab.switch_to(apple_thread)
    expect(tab.answers).to_have_text(["Apples keep"])
    apples.send(" growing.").finish()
    tab.expect_finished("Apples keep growing.")


def test_a_prompt_waits_above_the_composer_while_a_turn_runs(tabs, ann, model_server):
    reply = model_server.expect("slow one").send("Slow")
    tab = tabs.open(ann)
    tab.say("A slow one")
    expect(tab.answers).to_have_text(["Slow"])
    tab.say("The next one")
    expect(tab.queue).to_contain_text(["Queued"])
    expect(tab.prompts).to_have_text(["A slow one"])

    reply.finish()
    tab.expect_finished("Slow", DEFAULT_ANSWER)
    expect(tab.prompts).to_have_text(["A slow one", "The next one"])
    expect(tab.queue).to_have_count(0)


def test_a_failed_answer_keeps_its_text_and_shows_the_cause(tabs, ann, model_server):
    model_server.expect("doomed").think("Pondering").send("So far").fail(500, "The model fell over.")
    tab = tabs.open(ann)
    tab.say("A doomed question")
    expect(tab.page.locator(".answer .problem")).to_contain_text("The model fell over.")
    tab.expect_finished("So far")

    expect(tab.page.get_by_text("Pondering")).to_be_hidden()
    tab.page.get_by_text("Reasoning").click()
    expect(tab.page.get_by_text("Pondering")).to_be_visible()


def test_retry_takes_the_place_of_an_answer_that_failed_before_any_text(tabs, ann, model_server):
    model_server.expect("unlucky").fail(401)
    tab = tabs.open(ann)
    tab.say("An unlucky question")
    tab.page.get_by_role("button", name="Retry").click()
    tab.expect_finished(DEFAULT_ANSWER)
    expect(tab.page.locator(".answer .problem")).to_have_count(0)
