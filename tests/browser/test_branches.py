import json

import pytest
from playwright.sync_api import expect

from tests.support.client import next_frame


@pytest.fixture
def shared(ann, bob, answered):
    def make(role):
        thread = answered()
        ann.post(f"threads/{thread}/members/", username=bob.username, role=role)
        return thread

    return make


def button(tab, name):
    return tab.scroller.get_by_role("button", name=name, exact=True)


def test_an_edit_reaches_both_people_and_nothing_stops_an_answer_unasked(
    tabs, ann, bob, shared, model_server
):
    thread = shared("editor")
    hers, his = tabs.open(ann, thread), tabs.open(bob, thread)
    button(his, "Edit prompt").click()
    his.scroller.get_by_label("Prompt", exact=True).fill("His unsent words")

    reply = model_server.expect("A better question").send("Second answer")
    button(hers, "Edit prompt").click()
    hers.scroller.get_by_label("Prompt", exact=True).fill("A better question")
    hers.page.keyboard.press("Enter")
    for tab in (hers, his):
        expect(tab.prompts).to_have_text(["A better question"])
        expect(tab.answers).to_have_text(["Second answer"])
        expect(tab.scroller.get_by_role("group", name="Version 2 of 2")).to_be_visible()

    button(his, "Previous version").click()
    expect(his.answers).to_have_text(["First answer."])
    expect(his.scroller.get_by_label("Prompt", exact=True)).to_have_value("His unsent words")
    go_on = his.page.get_by_role("button", name="Go on from here")
    for stopper in (button(his, "Send"), button(his, "Regenerate"), go_on):
        stopper.click()
        expect(his.dialog).to_contain_text(f"still answering {ann.username}")
        his.dialog.get_by_role("button", name="Cancel").click()
    reply.send(" goes on")
    expect(hers.answers).to_have_text(["Second answer goes on"])

    go_on.click()
    his.dialog.get_by_role("button", name="Stop it and go on").click()
    reply.wait_closed()
    for tab in (hers, his):
        tab.expect_finished("First answer.")
        expect(tab.box).to_be_visible()


def test_a_step_away_and_back_keeps_the_sub_branch_that_a_viewer_had_open(tabs, ann, bob, shared):
    thread = shared("viewer")

    def say(text, **fields):
        return ann.post(f"threads/{thread}/messages/?wait=20", text=text, **fields)["message"]["id"]

    say("Newer", replaces=say("Older"))
    say("Afresh", replaces=ann.messages(thread)[0]["id"])
    his = tabs.open(bob, thread)
    button(his, "Previous version").click()
    expect(his.prompts).to_have_text(["The opening question", "Newer"])
    button(his, "Previous version").last.click()
    expect(his.prompts).to_have_text(["The opening question", "Older"])
    button(his, "Next version").first.click()
    expect(his.prompts).to_have_text(["Afresh"])
    button(his, "Previous version").click()
    expect(his.prompts).to_have_text(["The opening question", "Older"])
    expect(his.page.get_by_role("button", name="Go on from here")).to_have_count(0)
    his.page.get_by_role("button", name="Back to the current version").click()
    expect(his.prompts).to_have_text(["Afresh"])


def test_another_agent_regenerates_an_answer_once(tabs, ann, bob, shared, careful, model_server):
    thread = shared("viewer")
    hers, his = tabs.open(ann, thread), tabs.open(bob, thread)
    model_server.expect("The opening question").send("A careful answer.").finish()
    expect(hers.page.get_by_title("Agent and model")).to_be_visible()
    button(hers, "Regenerate").click()
    button(hers, "With Careful").click()
    his.expect_finished("A careful answer.")
    expect(his.scroller.get_by_role("group", name="Version 2 of 2")).to_have_text("2/2")
    for name in ("Regenerate", "Edit prompt"):
        expect(button(his, name)).to_have_count(0)
    after = ann.get(f"threads/{thread}/")
    assert (after["agent"], after["context"]["window"]) == ("default", 8000)


def test_a_viewer_rates_an_answer_and_forks_the_chat(tabs, ann, bob, shared):
    thread = shared("viewer")
    his = tabs.open(bob, thread)
    button(his, "Bad answer").click()
    expect(button(his, "Bad answer")).to_have_attribute("aria-pressed", "true")
    his.visit(thread)
    expect(button(his, "Bad answer")).to_have_attribute("aria-pressed", "true")
    assert ann.get(f"threads/{thread}/ratings/") == {"ratings": {}}

    button(his, "Fork from here").click()
    expect(his.box).to_be_editable()
    his.expect_finished("First answer.")
    assert his.thread != thread
    expect(his.row(his.thread)).to_be_visible()
    assert ann.request("GET", f"threads/{his.thread}/").status == 404


def test_an_edit_sent_as_a_frame_replaces_the_older_pages_of_a_tab(tabs, site, ann):
    thread = ann.new_thread(title="Long")
    made = site.run("shell", "--no-imports", "-c", _FILL.format(thread))
    assert made.returncode == 0, made.stderr
    tab = tabs.open(ann, thread)
    tab.scroll_to(0)
    expect(tab.prompts).to_have_count(30)
    second = ann.get(f"threads/{thread}/messages/?before=3")["results"][2]
    with ann.socket() as socket:
        frame = {"type": "prompt", "thread": thread, "text": "Short", "replaces": second["id"], "ref": 1}
        socket.send(json.dumps(frame))
        next_frame(socket, "ack")
    expect(tab.prompts).to_have_text(["Line 0", "Short"])

    button(tab, "Previous version").click()
    expect(button(tab, "Next version")).to_be_focused()
    expect(tab.prompts.nth(1)).to_have_text("Line 2")
    expect(tab.prompts.nth(1)).to_be_in_viewport()


_FILL = """
from threads.models import Message
parent = None
for n in range(60):
    parent = Message.objects.create(
        thread_id={0!r}, parent=parent, position=n, role=("user", "assistant")[n % 2], status="complete",
        parts=[{{"type": "text", "text": f"Line {{n}}"}}],
    )
"""
