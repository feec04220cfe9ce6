from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER


def test_the_page_resumes_after_a_restart_and_sends_what_waited(tabs, own_site, model_server):
    tabs.tolerated += ["WebSocket", "net::ERR_", "status of 503"]
    tab = tabs.open(own_site.start().create_user())
    model_server.expect("Before the restart").send("Kept.").finish()
    tab.say("Before the restart")
    tab.expect_finished("Kept.")

    own_site.stop()
    expect(tab.page.get_by_text("Reconnecting…")).to_be_visible()
    tab.say("During the restart")
    expect(tab.queue).to_contain_text(["Waiting to send"])

    own_site.start()
    tab.expect_finished("Kept.", DEFAULT_ANSWER)
    expect(tab.prompts).to_have_text(["Before the restart", "During the restart"])
    expect(tab.page.get_by_text("Reconnecting…")).to_be_hidden()
    assert tab.sent("open", tab.thread)[-1]["after"] > 0


def test_a_half_open_link_is_noticed_and_an_unconfirmed_prompt_counts_once(tabs, ann, answered):
    thread = answered("Old.")
    tab = tabs.open(ann)
    tab.page.clock.install()
    tab.visit(thread)
    tab.page.evaluate("wire.deaf = true")
    tab.say("Into the void")
    tab.wait_sent("prompt", thread)

    for _ in range(3):
        tab.page.clock.fast_forward(10_000)
    tab.wait_sent("prompt", thread, 2)
    tab.expect_finished("Old.", DEFAULT_ANSWER)
    expect(tab.prompts).to_have_text(["The opening question", "Into the void"])
    assert len(ann.wait_idle(thread)) == 4


def test_a_prompt_that_never_left_survives_a_reload(tabs, ann, answered):
    tab = tabs.open(ann, answered("Old."))
    tab.page.evaluate("wire.hold()")
    tab.say("Stuck in the tab")
    tab.page.reload()
    tab.expect_finished("Old.", DEFAULT_ANSWER)
    expect(tab.prompts).to_have_text(["The opening question", "Stuck in the tab"])


def test_a_tab_whose_person_was_signed_out_goes_to_sign_in(tabs, ann):
    tabs.tolerated += ["WebSocket", "status of 401"]
    tab = tabs.open(ann)
    expect(tab.box).to_be_visible()
    tab.page.context.clear_cookies()
    tab.page.evaluate("wire.socket.close()")
    tab.page.wait_for_url("**/login/?next=*")
