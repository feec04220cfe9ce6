from playwright.sync_api import expect

_ADD_NOTICE = """
from threads.models import Message
answer = Message.objects.get(thread={0!r}, role="assistant")
answer.parts.insert(0, dict(type="notice", text="This model takes no <b>images</b>, so one was left out."))
answer.save()
"""


def test_an_answer_says_what_it_lacks_and_the_last_one_offers_a_way_on(tabs, site, ann, model_server):
    thread = ann.new_thread(title="Tides")
    model_server.expect("Explain tides").send("The moon pulls at").finish("length")
    ann.prompt(thread, "Explain tides")
    ann.wait_idle(thread)
    assert site.run("shell", "--no-imports", "-c", _ADD_NOTICE.format(thread)).returncode == 0

    tab = tabs.open(ann, thread)
    go_on = tab.page.get_by_role("button", name="Continue")
    expect(tab.page.get_by_role("note")).to_have_text(
        "This model takes no <b>images</b>, so one was left out."
    )
    expect(tab.scroller).to_contain_text("The answer was cut off at the token limit.")

    model_server.expect("Go on from").send("the sea.").finish("content_filter")
    go_on.click()
    expect(tab.answers).to_have_text(["The moon pulls at", "the sea."])
    expect(tab.scroller).to_contain_text("The model refused")
    expect(tab.scroller).to_contain_text("Edit the prompt")
    expect(go_on).to_have_count(0)
