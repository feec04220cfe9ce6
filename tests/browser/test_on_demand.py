"""Parts of the page that are fetched, or drawn, after the first look."""

from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER

LONG_ANSWER = "".join(f"Paragraph {number} says a few words.\n\n" for number in range(600))


def test_what_is_typed_while_the_palette_loads_reaches_it(tabs, ann):
    tab = tabs.open(ann)
    page, held = tab.page, []
    page.route("**/search/palette.js", lambda route: held.append(route))
    page.keyboard.press("Control+k")
    page.keyboard.type("two words")
    tab.wait_until(lambda: held, "the palette's request")
    held[0].continue_()
    expect(page.get_by_role("dialog").get_by_role("combobox")).to_have_value("two words")
    page.keyboard.press("Escape")
    expect(tab.box).to_be_focused()
    expect(tab.box).to_have_value("")


def test_a_part_that_a_deploy_took_away_offers_a_reload_and_keeps_the_draft(tabs, ann):
    tabs.tolerated.append("status of 404")
    tab = tabs.open(ann)
    page = tab.page
    tab.box.fill("Half a thought")
    page.route("**/trash-dialog.js", lambda route: route.fulfill(status=404), times=1)
    page.get_by_role("button", name="Trash").click()
    with page.expect_navigation():
        page.get_by_role("button", name="Reload the page").click()
    expect(tab.box).to_have_value("Half a thought")
    page.get_by_role("button", name="Trash").click()
    expect(page.get_by_role("dialog", name="Trash")).to_be_visible()


def test_offline_a_dialog_says_so_and_a_first_prompt_waits_for_the_connection(tabs, ann):
    tabs.tolerated.append("ERR_INTERNET_DISCONNECTED")
    tab = tabs.open(ann)
    page = tab.page
    trash = page.get_by_role("button", name="Trash")
    expect(trash).to_be_visible()
    page.context.set_offline(True)
    trash.click()
    expect(page.locator(".toast")).to_contain_text("can’t be reached")
    tab.box.fill("From a tunnel")
    tab.box.press("Enter")
    expect(page.get_by_text("when the connection is back")).to_be_visible()
    page.context.set_offline(False)
    tab.expect_finished(DEFAULT_ANSWER)
    trash.click()
    expect(page.get_by_role("dialog", name="Trash")).to_be_visible()


def test_a_long_answer_opens_at_its_end_and_again_where_it_was_left(tabs, ann, answered):
    thread, other = answered(LONG_ANSWER), answered()
    tab = tabs.open(ann, thread)
    expect(tab.page.get_by_text("Paragraph 599 ")).to_be_in_viewport()
    tab.scroll_to(15_000)
    tab.switch_to(other)
    tab.switch_to(thread)
    expect(tab.page.get_by_text("Paragraph 599 ")).to_be_attached()
    assert tab.scroll_top() == 15_000


def test_a_search_finds_its_place_deep_in_a_long_answer(tabs, ann, answered):
    answered(LONG_ANSWER.replace("Paragraph 400 ", "Paragraph pangolin "))
    page = tabs.open(ann).page
    page.keyboard.press("Control+k")
    page.keyboard.type("pangolin")
    page.get_by_role("option").filter(has_text="pangolin").click()
    expect(page.get_by_text("Paragraph 599 ")).to_be_attached()
    expect(page.locator(".markdown").get_by_text("pangolin")).to_be_in_viewport()


def test_a_long_prompt_is_selected_as_it_was_typed(tabs, ann):
    prompt = "A line of words.\n" * 600 + "word " * 2000 + "👩‍👩‍👧" * 800
    thread = ann.new_thread()
    ann.prompt(thread, prompt)
    page = tabs.open(ann, thread).page
    expect(page.locator(".bubble > .piece").last).to_be_visible()
    selected = page.locator(".bubble").evaluate(
        "(bubble) => (getSelection().selectAllChildren(bubble), getSelection().toString())"
    )
    assert selected == prompt


def test_a_match_in_a_queued_prompt_is_highlighted(tabs, ann, model_server):
    thread = ann.new_thread()
    reply = model_server.expect("Take your time")
    ann.prompt(thread, "Take your time")
    reply.wait_asked()
    ann.prompt(thread, "Then the tamarin")
    page = tabs.open(ann).page
    page.keyboard.press("Control+k")
    page.keyboard.type("tamarin")
    page.get_by_role("option").filter(has_text="tamarin").click()
    expect(page.locator(".queue [data-found]")).to_be_visible()
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["tamarin"]
    reply.finish()
