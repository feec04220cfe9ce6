from playwright.sync_api import expect

from tests.browser.axe import violations


def dialog(tab, name):
    return tab.page.get_by_role("dialog", name=name, exact=True)


def test_an_agent_is_made_shared_changed_and_deleted(tabs, site):
    tabs.tolerated += ["status of 409", "status of 404"]
    maker, other = site.create_user(), site.create_user()
    hers, his = tabs.open(maker), tabs.open(other, viewport={"width": 375, "height": 700})
    hers.page.keyboard.press("Control+k")
    hers.page.get_by_role("option", name="Your agents").click()
    hers.page.get_by_role("button", name="New agent").click()
    form = dialog(hers, "New agent")
    form.get_by_label("Name", exact=True).fill("<b>Reviewer")
    form.get_by_label("Instructions").fill("Be terse.")
    form.get_by_label("Allow every tool").uncheck()
    form.get_by_label("read_page").uncheck()
    assert violations(hers.page) == []
    form.get_by_role("button", name="Create").click()

    hers.page.get_by_role("button", name="Share <b>Reviewer").click()
    sharing = dialog(hers, "Share agent")
    sharing.locator(".invite input").fill(other.username)
    sharing.get_by_role("button", name="Add", exact=True).click()
    expect(sharing.locator(".members li")).to_have_count(2)
    sharing.get_by_role("button", name="Close").click()

    his.page.get_by_title("Agent and model").click()
    shared = his.page.get_by_role("button", name=f"<b>Reviewer ({maker.username})", include_hidden=True)
    expect(shared).to_be_visible()
    his.page.get_by_role("button", name="Your agents…").click()
    expect(his.page.get_by_role("button", name="Edit <b>Reviewer")).to_be_visible()
    for tab, text in ((hers, "Hers"), (his, "His")):
        tab.page.get_by_role("button", name="Edit <b>Reviewer").click()
        expect(tab.page.get_by_label("read_page")).not_to_be_checked()
        tab.page.get_by_label("Instructions").fill(text)
    hers.page.get_by_role("button", name="Save", exact=True).click()
    expect(dialog(hers, "Edit agent")).to_have_count(0)
    his.page.get_by_role("button", name="Save", exact=True).click()
    expect(his.page.get_by_label("Their text")).to_have_value("Hers")
    expect(his.page.get_by_text("Someone else changed")).to_be_in_viewport()
    his.page.get_by_role("button", name="Replace theirs").click()
    expect(dialog(his, "Edit agent")).to_have_count(0)

    hers.page.get_by_role("button", name="Delete <b>Reviewer").click()
    dialog(hers, "Delete agent?").get_by_role("button", name="Delete").click()
    expect(shared).to_have_count(0)
