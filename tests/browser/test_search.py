import pytest
from playwright.sync_api import expect

_FILL = """
from threads.models import Message, Thread
from threads.search.indexing import index_messages
thread, messages = Thread.objects.get(pk={0!r}), []
for n in range(10_000):
    text = {{1000: "The quokka is here", 9930: "The numbat is here"}}.get(n, f"Message {{n}}")
    messages.append(Message(
        thread=thread, position=n, parent=messages[-1] if n else None, status="complete",
        role="assistant" if n % 2 else "user", parts=[{{"type": "text", "text": text}}],
    ))
Message.objects.bulk_create(messages)
thread.members.update(active_at=thread.created_at)
index_messages(thread, [messages[1000], messages[9930]])
"""


@pytest.fixture(scope="module")
def long_thread(site, ann):
    thread = ann.new_thread(title="A long chat")
    filled = site.run("shell", "--no-imports", "-c", _FILL.format(thread))
    assert filled.returncode == 0, filled.stderr
    return thread


def search(tab, words):
    if not tab.dialog.is_visible():
        tab.page.get_by_role("button", name="Search").click()
    tab.dialog.get_by_role("combobox").fill(words)
    expect(tab.dialog.locator("[role=listbox]")).to_have_attribute("aria-busy", "false")
    return tab.dialog.get_by_role("option")


def found(tab):
    return tab.page.locator(".message[data-found]")


def test_a_person_finds_a_message_only_once_it_is_shared_with_them(tabs, ann, bob, answered):
    thread = answered("Filler.\n\n" * 60 + "A <b>wombat</b> digs.\n\n" + "Filler.\n\n" * 60)
    hers, his = tabs.open(ann), tabs.open(bob)
    expect(search(hers, "wombat").locator("mark")).to_have_text(["wombat"])
    search(his, "wombat")
    expect(his.dialog.get_by_role("status")).to_contain_text("Nothing matches")

    ann.post(f"threads/{thread}/members/", username=bob.username, role="viewer")
    expect(search(his, "womba")).to_contain_text(["<b>wombat</b>"])
    his.page.keyboard.press("Enter")
    expect(found(his).get_by_text("wombat")).to_be_in_viewport()
    assert his.page.evaluate("[...CSS.highlights.get('found')].length") == 1
    assert his.thread == thread


def test_awkward_queries_find_their_text(tabs, ann, answered):
    answered('Use c++ at the Café, say "foo-bar" or NEAR(x) in 我们去北京吧')
    tab = tabs.open(ann)
    for words in ("c++", '"', "NEAR(", "foo-bar", "cafe", "北京"):
        expect(search(tab, words).filter(has_text="Café").first).to_be_visible()


def test_a_match_far_back_opens_without_the_messages_between(tabs, ann, long_thread):
    tab = tabs.open(ann, long_thread)
    messages = tab.page.locator(".message")
    expect(messages).to_have_count(50)
    search(tab, "quokka").click()
    expect(found(tab)).to_contain_text("quokka")
    expect(tab.page.get_by_text("Message 999", exact=True)).to_be_attached()
    expect(found(tab)).to_be_in_viewport()
    assert messages.count() < 150

    tab.scroll_to(10**6)
    expect(tab.page.get_by_text("Message 1031", exact=True)).to_be_attached()
    tab.page.get_by_role("button", name="Go to the latest message").click()
    expect(tab.page.get_by_text("Message 9999")).to_be_in_viewport()
    expect(messages).to_have_count(50)


def test_a_match_near_the_latest_messages_joins_them_without_a_gap(tabs, ann, long_thread):
    tab = tabs.open(ann)
    search(tab, "numbat").click()
    expect(tab.page.get_by_text("Message 9929")).to_be_attached()
    expect(found(tab)).to_be_in_viewport()
    expect(tab.answers).to_have_text([f"Message {n}" for n in range(9881, 10_000, 2)])


def test_a_person_steps_through_a_chats_matches_and_changes_no_branch(tabs, ann, answered, model_server):
    thread = answered("A bilby hops.")
    model_server.expect("The opening question").send("A bilby digs.").finish()
    ann.post(f"threads/{thread}/regenerate/", message=ann.messages(thread)[-1]["id"])
    ann.wait_idle(thread)
    tab = tabs.open(ann, viewport={"width": 390, "height": 700})
    tab.page.keyboard.press("ControlOrMeta+k")
    expect(tab.dialog).to_be_visible()
    search(tab, "bilby").click()
    expect(found(tab)).to_contain_text("A bilby digs.")
    expect(tab.page.get_by_role("search")).to_contain_text("Match 2 of 2")
    tab.page.get_by_role("button", name="Earlier match").click()
    expect(found(tab)).to_contain_text("A bilby hops.")
    expect(tab.page.get_by_role("search")).to_contain_text("Match 1 of 2")
    assert ann.messages(thread)[-1]["text"] == "A bilby digs."


def test_a_search_that_fails_says_so_and_can_be_tried_again(tabs, ann, answered):
    tabs.tolerated.append("net::ERR_FAILED")
    answered("A dingo howls.")
    tab = tabs.open(ann)
    tab.page.route("**/threads/?search=*", lambda route: route.abort(), times=1)
    options = search(tab, "dingo")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("can’t be reached")
    options.click()
    expect(options).to_contain_text(["dingo"])


def test_commands_run_from_the_palette_and_from_their_keys(tabs, ann, answered):
    older, newer = answered(), answered()
    tab = tabs.open(ann, newer)
    keyboard = tab.page.keyboard
    expect(tab.row(older)).to_be_visible()
    keyboard.press("Alt+ArrowDown")
    expect(tab.row(older)).to_have_attribute("aria-current", "page")

    keyboard.press("ControlOrMeta+k")
    expect(tab.dialog.get_by_role("combobox")).to_be_focused()
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(tab.dialog.get_by_role("heading")).to_have_text("Keyboard shortcuts")
    keyboard.press("ControlOrMeta+Shift+O")
    expect(tab.page).to_have_url(f"{tab.url}/")
    expect(tab.dialog).to_be_hidden()
    expect(tab.box).to_be_focused()
