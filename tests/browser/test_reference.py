from playwright.sync_api import expect

from tests.browser.axe import violations


def test_the_api_reference_leads_from_a_route_to_its_fields(ann, tabs):
    page = tabs.at(ann, "/api/v1/docs/").page
    route = page.locator("#post_threads_thread_id_messages")
    route.get_by_text("POST /api/v1/threads/{thread_id}/messages/").click()
    expect(route.get_by_role("row", name="wait integer")).to_contain_text("maximum: 600")
    route.get_by_role("link", name="Answered").click()
    expect(page.get_by_role("heading", name="Answered")).to_be_in_viewport()
    assert violations(page) == []
