import pytest
from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER

LONG = "\n\n".join(f"Paragraph {number}." for number in range(80))


@pytest.fixture
def others(answered):
    """As many idle threads as a tab retains."""
    return [answered() for _ in range(5)]


def test_a_view_that_is_loading_visible_or_retained_is_reused(tabs, ann, answered):
    thread, other = answered("Mine."), answered()
    tab = tabs.open(ann, other)
    tab.page.evaluate("wire.hold()")
    for target in (thread, other, thread):
        tab.switch_to(target)
    tab.expect_phase("loading")

    tab.page.evaluate("wire.release()")
    tab.expect_finished("Mine.")
    for target in (thread, other, thread):
        tab.switch_to(target)
    assert len(tab.sent("open", thread)) == 1
    assert tab.sent("close", thread) == []


def test_a_tab_retains_busy_views_and_the_five_latest_idle_ones(tabs, ann, model_server, answered, others):
    oldest, busy = answered(), answered()
    reply = model_server.expect("stay busy").send("Working")
    tab = tabs.open(ann, busy)
    tab.say("Please stay busy")
    expect(tab.answers.last).to_have_text("Working")
    for thread in (oldest, *others):
        tab.switch_to(thread)
    assert [thread for thread in (busy, oldest, *others) if tab.sent("close", thread)] == [oldest]

    reply.finish()
    tab.wait_sent("close", busy)


def test_a_retained_view_keeps_its_scroll_position_and_draft(tabs, ann, answered):
    thread, other = answered(LONG), answered()
    tab = tabs.open(ann, thread)
    tab.scroll_to(300)
    tab.box.fill("Half a thought")

    tab.switch_to(other)
    expect(tab.box).to_have_value("")
    tab.switch_to(thread)
    expect(tab.box).to_have_value("Half a thought")
    assert tab.scroll_top() == 300


@pytest.mark.parametrize("evicted", [False, True], ids=["reused", "dropped"])
def test_reopening_a_thread_during_its_reset_leaves_it_working(tabs, ann, answered, others, evicted):
    thread = answered("Old.")
    tab = tabs.open(ann, thread)
    tab.switch_to(others[0])

    tab.page.evaluate("wire.hold()")
    tab.break_feed(thread)
    assert "after" not in tab.wait_sent("open", thread, 2)[-1]
    tab.switch_to(thread)
    tab.expect_phase("resetting")
    assert len(tab.sent("open", thread)) == 2
    if evicted:
        for other in others:
            tab.switch_to(other)
        tab.switch_to(thread)
        tab.expect_phase("loading")

    tab.page.evaluate("wire.release()")
    tab.expect_phase("live")
    tab.say("One more")
    tab.expect_finished("Old.", DEFAULT_ANSWER)
    tab.say("And another")
    tab.expect_finished("Old.", DEFAULT_ANSWER, DEFAULT_ANSWER)
    assert len(tab.sent("close", thread)) == evicted


def test_dropping_a_view_never_cuts_off_another_of_its_thread(tabs, ann, answered):
    thread = answered("Old.")
    tab = tabs.open(ann, thread)
    tab.page.evaluate(
        """async (thread) => {
          const { feeds } = await import("/static/threads/js/app/tab.js");
          const { View } = await import("/static/threads/js/live/view.js");
          const second = new View(thread, feeds, () => {});
          second.drop();
          second.drop();
        }""",
        thread,
    )
    tab.say("Still there?")
    tab.expect_finished("Old.", DEFAULT_ANSWER)
    assert tab.sent("close", thread) == []


def test_scroll_follows_an_answer_only_from_the_bottom(tabs, ann, model_server):
    reply = model_server.expect("at length").send(f"{LONG}\n\nFirst end.")
    tab = tabs.open(ann)
    tab.say("Write at length")
    expect(tab.scroller.get_by_text("First end.")).to_be_in_viewport()

    tab.scroll_to(100)
    reply.send(f"\n\n{LONG}\n\nSecond end.")
    expect(tab.scroller.get_by_text("Second end.")).to_be_attached()
    assert tab.scroll_top() == 100

    tab.page.get_by_role("button", name="Go to the latest message").click()
    reply.send(f"\n\n{LONG}\n\nThird end.").finish()
    expect(tab.scroller.get_by_text("Third end.")).to_be_in_viewport()


def test_older_messages_load_on_scroll_without_moving_the_page(tabs, ann):
    thread = ann.new_thread()
    prompts = [f"Question {number}" for number in range(32)]
    for prompt in prompts:
        ann.prompt(thread, prompt)
    ann.wait_idle(thread)
    tab = tabs.open(ann, thread)
    first_shown = tab.prompts.first.inner_text()
    assert first_shown != prompts[0]

    tab.scroll_to(0)
    expect(tab.prompts).to_have_text(prompts)
    expect(tab.scroller.get_by_text(first_shown, exact=True)).to_be_in_viewport()
