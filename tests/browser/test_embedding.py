from pathlib import Path

from playwright.sync_api import expect

from tests.browser.tab import Tab

HOST = {"DJANGO_SETTINGS_MODULE": "tests.browser.host.settings", "PYTHONPATH": Path(__file__).parents[2]}
RICH = "Take $x^2$ of:\n\n```python\nimport this\n```\n\n```mermaid\ngraph LR\nA --> B\n```"


def test_two_chats_work_in_a_hostile_strict_page_and_leave_it_alone(tabs, own_site, model_server):
    own_site.settings |= HOST
    user = own_site.start().create_user()
    first, second, later = (user.new_thread(title=title) for title in ("First", "Second", "Later"))
    page = tabs.at(user, "/tickets/").page
    sockets = []
    page.on("websocket", sockets.append)
    address = f"{own_site.url}/tickets/?thread={first}&thread={second}"
    page.goto(address)
    one, two = (Tab(page.locator("threads-chat").nth(index), own_site.url) for index in range(2))
    for chat in one, two:
        chat.expect_phase("live")
    expect(page.get_by_label("Find a ticket")).to_be_focused()

    model_server.expect("Show me").send(RICH).finish()
    slow = model_server.expect("Read this").send("Reading")
    one.box.press_sequentially("Show me")
    one.box.press("Enter")
    two.page.locator("[type=file]").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"Hi"}
    )
    two.box.fill("Read this")
    two.page.get_by_role("button", name="Send").click()
    expect(one.answers.locator("math")).to_be_visible()
    expect(one.answers.locator(".hljs-keyword")).to_be_visible()
    one.answers.frame_locator(".diagram iframe").get_by_role("img").evaluate("image => image.decode()")
    expect(two.answers).to_have_text(["Reading"])
    expect(two.scroller).to_contain_text("a.txt")
    for name, value in {"font-size": "16px", "text-transform": "none", "color": "rgb(28, 29, 31)"}.items():
        expect(one.prompts).to_have_css(name, value)
    expect(two.prompts).to_have_css("color", "rgb(236, 236, 234)")
    expect(page.get_by_role("button", name="Host")).to_have_css("border-radius", "0px")

    two.prompts.hover()
    two.page.locator(".edit").click()
    two.page.locator(".prompt-editor textarea").press("Enter")
    expect(two.dialog).to_contain_text("Stop the running answer?")
    expect(one.dialog).to_have_count(0)
    page.keyboard.press("Escape")
    expect(two.dialog).to_have_count(0)
    slow.finish()

    one.page.get_by_role("button", name="Fork from here").click()
    expect(one.page.locator(".toast")).to_contain_text("your own copy")
    expect(page.locator(".toast")).to_have_count(1)
    one.page.get_by_role("link", name="Back").click()
    expect(one.header).to_be_empty()

    fragment = page.request.get(f"{own_site.url}/tickets/chats/?thread={later}").text()
    one.page.evaluate("(chat, html) => { chat.outerHTML = html }", fragment)
    expect(one.scroller).to_have_text("No messages yet.")
    assert page.evaluate("wire.sent.findLast(({type}) => type === 'close').thread") == first

    page.context.clear_cookies()
    tabs.tolerated.append("status of 401")
    two.page.get_by_role("button", name="Good answer").click()
    expect(page.get_by_text("You’re no longer signed in")).to_have_count(2)
    assert (page.url, page.title(), len(sockets)) == (address, "Tickets", 1)
    assert page.evaluate("[shortcuts, preact, DOMPurify, 'django' in window || 'mermaid' in window]") == [
        [],
        *["the host's"] * 2,
        False,
    ]
