from playwright.sync_api import expect

from tests.support.client import wait_for
from tests.support.model_server import DEFAULT_ANSWER

PHONE = {"width": 390, "height": 780}
# Without `ariaNotify` the page uses a live region, whose lines can be collected.
LISTEN = """() => {
  document.ariaNotify = undefined;
  window.heard = [];
  const note = ({addedNodes}) => addedNodes.forEach((line) => heard.push(line.textContent));
  new MutationObserver((changes) => changes.forEach(note))
    .observe(document.querySelector(".announcements[aria-live=polite]"), {childList: true});
}"""


def expect_heard(tab, *lines):
    wait_for(lambda: lines[-1] in tab.page.evaluate("heard"), "an announcement")
    assert tab.page.evaluate("heard") == list(lines)


def test_an_answer_is_announced_once_when_it_ends_and_so_is_a_question(tabs, ann, answered, model_server):
    tab = tabs.open(ann, answered())
    tab.page.evaluate(LISTEN)
    reply = model_server.expect("Read it out").send("One,")
    tab.say("Read it out")
    expect(tab.answers.last).to_have_text("One,")
    reply.send(" **two**")
    expect(tab.answers.last).to_have_text("One, two")
    assert tab.page.evaluate("heard") == []
    reply.finish()
    expect_heard(tab, "Answer: One, two")

    model_server.expect("Ask me aloud").call("ask_user", {"question": "Which?", "options": ["This"]}).finish()
    tab.say("Ask me aloud")
    expect_heard(tab, "Answer: One, two", "The agent asks: Which?")
    tab.question.get_by_role("button", name="This").click()
    expect_heard(tab, "Answer: One, two", "The agent asks: Which?", f"Answer: {DEFAULT_ANSWER}")


def test_the_keyboard_skips_walks_a_menu_and_returns_from_a_dialog(tabs, ann, answered):
    tab = tabs.open(ann, answered())
    keys = tab.page.keyboard
    tab.page.get_by_role("button", name="Skip to the sidebar").press("Enter")
    expect(tab.page.locator(".sidebar .new-chat")).to_be_focused()
    tab.page.get_by_role("button", name="Skip to writing").press("Enter")
    expect(tab.box).to_be_focused()

    opener = tab.header.get_by_role("button", name="Chat options")
    items = tab.header.locator(".menu > *")
    opener.press("Enter")
    expect(items.first).to_be_focused()
    keys.press("ArrowUp")
    expect(items.last).to_be_focused()
    keys.press("Escape")
    expect(opener).to_be_focused()

    opener.press("Enter")
    items.get_by_text("Rename").press("Enter")
    expect(tab.dialog.get_by_role("textbox")).to_be_focused()
    keys.press("Escape")
    expect(opener).to_be_focused()


def test_the_drawer_takes_the_focus_and_hands_it_back(tabs, ann, answered):
    tab = tabs.open(ann, answered(), viewport=PHONE)
    opener = tab.page.locator(".drawer-button")
    opener.press("Enter")
    expect(tab.page.locator(".sidebar :focus")).to_be_visible()
    expect(tab.page.locator("main")).to_have_js_property("inert", True)
    tab.page.keyboard.press("Escape")
    expect(opener).to_be_focused()


def test_a_chosen_theme_beats_the_systems_and_outlasts_a_reload(tabs, ann):
    page = tabs.open(ann, color_scheme="light").page
    for theme, colour in (("Dark", "rgb(27, 28, 30)"), ("System", "rgb(255, 255, 255)")):
        page.get_by_role("button", name="Theme").click()
        page.get_by_role("button", name=theme, exact=True).click()
        expect(page.locator("body")).to_have_css("background-color", colour)
        page.reload()
        expect(page.locator("body")).to_have_css("background-color", colour)


def test_nothing_moves_for_those_who_ask(tabs, ann, model_server):
    tab = tabs.open(ann, ann.new_thread(title="Still"))
    reply = model_server.expect("Hold still").send("Yes")
    tab.say("Hold still")
    expect(tab.page.locator(".answer .pulse")).to_have_css("animation-name", "pulse")
    tab.page.emulate_media(reduced_motion="reduce")
    wait_for(lambda: tab.page.evaluate("document.getAnimations().length") == 0, "every animation to end")
    reply.finish()
