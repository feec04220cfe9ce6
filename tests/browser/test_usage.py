from playwright.sync_api import expect

from tests.browser.axe import violations


def test_usage_is_charted_and_exported_and_a_quota_refuses_the_next_prompt(tabs, site, model_server):
    user = site.create_user(staff=True)
    thread = user.new_thread(title="Counted")
    chat = tabs.open(user, thread)
    model_server.expect("Count this").send("Counted").finish()
    chat.say("Count this")
    chat.expect_finished("Counted")

    page = tabs.at(user, f"/admin/threads/usagerecord/?q={user.username}").page
    expect(page.get_by_role("img", name="Tokens by day")).to_be_visible()
    expect(page.locator(".usage").get_by_role("rowheader", name=user.username)).to_be_visible()
    assert violations(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Export as CSV").click()
    assert thread in download.value.path().read_text()

    page.goto(f"{chat.url}/admin/threads/quota/add/")
    page.locator("#id_user").select_option(label=user.username)
    page.get_by_label("Tokens a day:").fill("2")
    assert violations(page) == []
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#result_list")).to_contain_text(user.username)
    chat.say("And this")
    expect(chat.page.get_by_text("The daily quota of 2 tokens").first).to_be_visible()
