from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER, SUMMARY_MODEL


def test_two_people_chat_in_one_thread_until_one_is_removed(tabs, ann, bob, answered):
    tabs.expect_loss_of_access()
    thread = answered("Old.")
    hers, his = tabs.open(ann, thread), tabs.open(bob)
    hers.header.get_by_role("button", name="Share").click()
    hers.dialog.get_by_label("Username").fill(bob.username)
    hers.dialog.get_by_role("button", name="Add").click()
    expect(hers.dialog.get_by_role("listitem")).to_have_count(2)

    his.switch_to(thread)
    his.say("Hello from the other side")
    for tab in (hers, his):
        tab.expect_finished("Old.", DEFAULT_ANSWER)
        expect(tab.page.locator(".author")).to_have_text([ann.username, bob.username])

    hers.dialog.get_by_role("button", name=f"Remove {bob.username}").click()
    expect(his.page.get_by_role("heading", name="This chat isn’t available")).to_be_visible()
    expect(his.row(thread)).to_have_count(0)


def test_a_viewer_reads_but_has_no_composer(tabs, ann, bob, answered):
    thread = answered("Old.")
    ann.post(f"threads/{thread}/members/", username=bob.username, role="viewer")
    tab = tabs.open(bob, thread)
    tab.expect_finished("Old.")
    expect(tab.box).to_have_count(0)


def test_a_rename_reaches_every_tab_and_the_title_stays_text(tabs, ann, answered):
    thread = answered()
    title = '<img src=x onerror=alert(1)> =1+1 "; --'
    tab, other = tabs.open(ann, thread), tabs.open(ann)
    tab.choose("Rename")
    tab.dialog.get_by_label("Title").fill(title)
    tab.page.keyboard.press("Enter")
    expect(tab.dialog).to_be_hidden()
    expect(tab.header.get_by_role("heading")).to_have_text(title)
    expect(tab.page).to_have_title(f"{title} · agentsite")
    expect(other.row(thread)).to_have_text(title)


def test_a_delete_reaches_every_tab_and_leaves_the_draft_readable(tabs, ann, answered):
    thread = answered()
    tab, other = tabs.open(ann, thread), tabs.open(ann, thread)
    other.box.fill("Not finished yet")
    tab.choose("Delete")
    tab.dialog.get_by_role("button", name="Delete").click()
    expect(tab.page).to_have_url(f"{tab.url}/")
    expect(other.page.get_by_role("heading", name="This chat was deleted")).to_be_visible()
    expect(other.page.get_by_text("Not finished yet")).to_be_visible()
    expect(other.row(thread)).to_have_count(0)
    assert ann.request("GET", f"threads/{thread}/").status == 404


def test_a_thread_exports_as_markdown_and_json(tabs, ann, answered):
    tab = tabs.open(ann, answered("Worth keeping."))
    options = {"Export transcript": ".transcript.md", "Export as Markdown": ".md", "Export as JSON": ".json"}
    for option, suffix in options.items():
        with tab.page.expect_download() as download:
            tab.choose(option)
        assert download.value.suggested_filename.endswith(suffix)
        assert "Worth keeping." in download.value.path().read_text()


def test_a_summary_shows_in_a_dialog(tabs, ann, model_server, answered):
    tab = tabs.open(ann, answered("Something to sum up."))
    reply = model_server.expect("Something to sum up.", SUMMARY_MODEL)
    tab.header.get_by_role("button", name="Summarize").click()
    expect(tab.dialog).to_contain_text("Summarizing…")
    reply.send("The gist.").finish()
    expect(tab.dialog).to_contain_text("The gist.")


def test_an_unknown_thread_says_so(tabs, ann):
    tab = tabs.open(ann, "no-such-thread")
    expect(tab.page.get_by_role("heading", name="This chat isn’t available")).to_be_visible()


def test_on_a_phone_the_sidebar_is_a_drawer(tabs, ann, answered):
    thread = answered(f"```\n{'wide ' * 100}\n```")
    tab = tabs.open(ann, viewport={"width": 375, "height": 700})
    tab.page.get_by_role("button", name="Show chats").click()
    tab.switch_to(thread)
    expect(tab.row(thread)).to_be_hidden()
    expect(tab.answers).to_have_count(1)
    assert tab.scroller.evaluate("e => e.scrollWidth <= e.clientWidth")
