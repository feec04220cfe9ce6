from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER


def test_the_first_load_is_under_150_kb(tabs, ann, answered):
    tab = tabs.open(ann, answered())
    sizes = tab.page.evaluate(
        """() => performance.getEntries()
          .filter((entry) => entry.encodedBodySize && !entry.name.includes("/api/"))
          .map((entry) => entry.encodedBodySize)"""
    )
    assert len(sizes) > 20
    assert sum(sizes) < 150_000


def test_the_page_works_under_a_strict_content_security_policy(tabs, ann, answered):
    thread = answered("```python\nimport this\n```")
    tab = tabs.open(ann, thread)
    expect(tab.answers.locator(".hljs-keyword")).to_be_visible()
    tab.say("Under a policy")
    expect(tab.answers.last).to_have_text(DEFAULT_ANSWER)
    expect(tab.page.locator("[style]:not(textarea, form), style, script:not([src], #config)")).to_have_count(
        0
    )


def test_staff_get_a_link_to_the_admin_and_can_sign_out(tabs, site, ann):
    tabs.tolerated += ["WebSocket", "status of 401"]  # The page's own requests can cross the signing out.
    expect(tabs.open(ann).page.get_by_role("link", name="Admin", exact=True)).to_have_count(0)
    page = tabs.open(site.create_user(staff=True)).page
    expect(page.get_by_role("link", name="Admin", exact=True)).to_have_attribute("href", "/admin/")
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("[name=password]")).to_be_visible()


def test_the_page_works_under_a_sub_path(tabs, own_site):
    own_site.settings["AGENTSITE_URL"] = f"{own_site.url}/chat/"
    tab = tabs.open(own_site.start().create_user(), root="/chat")
    tab.say("From below the root")
    tab.expect_finished(DEFAULT_ANSWER)
    assert tab.page.url == f"{own_site.url}/chat/t/{tab.thread}/"
    tab.page.reload()
    tab.expect_finished(DEFAULT_ANSWER)
    expect(tab.row(tab.thread)).to_be_visible()
