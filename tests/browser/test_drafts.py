from playwright.sync_api import expect


def test_each_thread_keeps_its_draft_through_a_reload_until_it_is_sent(tabs, ann, answered):
    first, second = answered(), answered()
    tab = tabs.open(ann, first)
    tab.box.fill("Half a\nthought")
    expect(tab.visit(second).box).to_have_value("")
    expect(tab.visit(first).box).to_have_value("Half a\nthought")
    tab.box.press("Enter")
    expect(tab.prompts).to_have_count(2)
    expect(tab.visit(first).box).to_have_value("")


def test_a_draft_is_its_writers_alone_and_signing_out_erases_it(tabs, ann, bob):
    tabs.tolerated += ["WebSocket", "status of 401"]  # The page's own requests can cross the signing out.
    tab = tabs.open(ann)

    def sign_in(user):
        tab.forget_sign_in()
        tab.visit()
        tab.page.locator("[name=username]").fill(user.username)
        tab.page.locator("[name=password]").fill(user.password)
        tab.page.keyboard.press("Enter")

    tab.box.fill("Hers")
    sign_in(bob)
    expect(tab.box).to_have_value("")
    tab.box.fill("His")
    tab.page.get_by_role("button", name="Sign out").click()
    expect(tab.page.locator("[name=password]")).to_be_visible()
    stored = tab.page.evaluate("Object.values(localStorage)")
    assert '"Hers"' in stored
    assert '"His"' not in stored
