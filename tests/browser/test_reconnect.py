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


def test_a_tab_whose_person_was_signed_out_goes_to_sign_in(tabs, ann, answered):
    tabs.tolerated += ["WebSocket", "status of 401"]
    thread = answered()
    tab = tabs.open(ann, thread)
    # In one step, since any request of the page's own may send it away once the cookie is gone.
    tab.page.expose_function("forget", tab.page.context.clear_cookies)
    tab.page.evaluate("void forget().then(() => wire.socket.close())")
    expect(tab.page).to_have_url(f"{tab.url}/accounts/login/?next=%2Ft%2F{thread}%2F")


REFUSED_TWICE = """async () => {
  const { request } = await import("/static/threads/js/base/api.js");
  let navigations = 0;
  navigation.onnavigate = (event) => (navigations++, event.preventDefault());
  await Promise.allSettled([request("GET", "refused/"), request("GET", "refused/")]);
  return navigations;
}"""


def test_requests_that_are_refused_together_lead_to_sign_in_once(tabs, ann):
    tabs.tolerated.append("status of 401")
    page = tabs.open(ann).page
    page.route("**/refused/", lambda route: route.fulfill(status=401, json={}))
    assert page.evaluate(REFUSED_TWICE) == 1


def test_a_prompt_that_closes_the_socket_as_too_big_is_not_sent_again(tabs, ann):
    tab = tabs.open(ann, ann.new_thread(title="Large"))
    tab.page.wait_for_function("() => wire.sent.some((frame) => frame.type === 'open')")
    tab.page.evaluate("wire.hold()")
    tab.box.fill("More than a proxy takes")
    tab.box.press("Enter")
    tab.page.wait_for_function("() => wire.sent.some((frame) => frame.type === 'prompt')")
    tab.page.evaluate("wire.sent = []; wire.socket.dispatchEvent(new CloseEvent('close', { code: 1009 }))")
    expect(tab.page.get_by_text("This message is too long to send.")).to_be_visible()
    tab.page.wait_for_function("() => wire.sent.some((frame) => frame.type === 'open')")
    assert "prompt" not in tab.page.evaluate("wire.sent.map((frame) => frame.type)")
