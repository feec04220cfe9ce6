import re

import pytest
from playwright.sync_api import expect

from tests.support.client import wait_for
from tests.support.model_server import DEFAULT_ANSWER


@pytest.fixture
def shared(ann, bob, answered):
    thread = answered("Old.")
    ann.post(f"threads/{thread}/members/", username=bob.username, role="editor")
    return thread


def test_people_see_who_is_here_and_typing_until_one_leaves(tabs, ann, bob, shared):
    tabs.expect_loss_of_access()
    hers, his = tabs.open(ann, shared), tabs.open(bob, shared)
    for tab, other in [(hers, bob), (his, ann)]:
        expect(tab.page.locator(".present")).to_have_attribute("aria-label", re.compile(other.username))
    typing = hers.page.locator(".typing")
    wait_for(lambda: his.box.press("a") or bob.username in typing.text_content(), "the typing line")
    his.box.fill("")
    expect(typing).to_have_text("")

    his.header.get_by_role("button", name="Share").click()
    his.dialog.get_by_role("button", name="Leave").click()
    his.dialog.get_by_role("button", name="Leave now").click()
    expect(his.page).to_have_url(f"{his.url}/")
    expect(his.row(shared)).to_have_count(0)
    expect(hers.page.locator(".present")).to_have_count(0)


def test_viewing_clears_an_unread_mark_in_every_tab_and_a_removal_ends_the_view(tabs, ann, bob, shared):
    tab, other = tabs.open(bob), tabs.open(bob)
    ann.prompt(shared, "Something new")
    mark = other.row(shared).get_by_label("Unread")
    expect(mark).to_be_visible()
    tab.switch_to(shared)
    tab.expect_finished("Old.", DEFAULT_ANSWER)
    expect(mark).to_have_count(0)
    assert ann.get(f"threads/{shared}/")["unread"]

    ann.delete(f"threads/{shared}/members/{bob.username}/")
    expect(tab.page.get_by_role("heading", name="This chat isn’t available")).to_be_visible()
    expect(tab.answers).to_have_count(0)


def test_a_thread_is_pinned_archived_deleted_and_restored(tabs, ann, bob, shared):
    hers, his = tabs.open(ann, shared), tabs.open(bob, shared)
    hers.choose("Pin")
    expect(hers.page.locator("nav > h2").first).to_have_text("Pinned")
    hers.choose("Archive")
    expect(hers.row(shared)).to_have_count(0)
    hers.visit(shared).page.get_by_role("button", name="Archived").click()
    expect(hers.row(shared)).to_be_visible()
    expect(his.row(shared)).to_be_visible()

    hers.choose("Delete")
    hers.dialog.get_by_role("button", name="Delete").click()
    undo = hers.page.get_by_role("button", name="Undo")
    undo.hover()  # A toast stays while the pointer is on it.
    expect(his.page.get_by_role("heading", name="This chat was deleted")).to_be_visible()
    undo.click()
    for tab in (hers, his):
        tab.expect_finished("Old.")


def test_a_link_shows_safe_markdown_to_a_stranger_until_it_is_revoked(tabs, ann, answered):
    hers = tabs.open(ann, answered("**Bold** <script>alert(1)</script> ![x](https://example.org/x.png)"))
    hers.header.get_by_role("button", name="Share").click()
    hers.dialog.get_by_role("button", name="Create link").click()
    url = hers.dialog.get_by_role("textbox", name="Read-only link").input_value()

    page = tabs.stranger(hers.url)
    page.goto(url)
    expect(page.locator(".answer strong")).to_have_text("Bold")
    expect(page.locator(".answer")).to_contain_text("<script>alert(1)</script>")
    expect(page.locator("img")).to_have_count(0)
    hers.dialog.get_by_role("button", name="Revoke").click()
    expect(hers.dialog.get_by_role("button", name="Create link")).to_be_visible()
    assert page.request.get(url).status == 404


def test_a_projects_member_is_marked_in_its_threads_and_may_leave_it(tabs, ann, bob, answered):
    tabs.expect_loss_of_access()
    project, thread = ann.post("projects/", name="Left behind")["id"], answered()
    ann.post(f"projects/{project}/members/", username=bob.username, role="viewer")
    ann.patch(f"threads/{thread}/", project=project)
    hers, his = tabs.open(ann, thread), tabs.at(bob, f"/p/{project}/")
    hers.header.get_by_role("button", name="Share").click()
    row = hers.dialog.get_by_role("listitem").filter(has_text=bob.username)
    expect(row).to_contain_text("From the project")
    expect(row.get_by_role("button")).to_have_count(0)

    his.header.get_by_role("button", name="Share").click()
    his.dialog.get_by_role("button", name="Leave").click()
    his.dialog.get_by_role("button", name="Leave now").click()
    expect(his.page).to_have_url(f"{his.url}/")
    expect(row).to_have_count(0)


def test_a_group_is_picked_by_keyboard_and_its_people_follow_it(tabs, site, ann, bob, answered):
    def change_groups(code):
        user = (
            f"from agentsite.accounts.models import User; bob = User.objects.get(username={bob.username!r})"
        )
        assert site.run("shell", "--no-imports", "-c", f"{user}; {code}").returncode == 0

    tabs.expect_loss_of_access()
    change_groups("bob.groups.create(name='Night shift')")
    hers = tabs.open(ann, thread := answered("Old."))
    hers.header.get_by_role("button", name="Share").click()
    field = hers.dialog.get_by_label("Username or group")
    field.fill("@NIGHT")
    expect(hers.dialog.get_by_role("option", name="Night shift")).to_be_visible()
    for key in ("ArrowDown", "Enter", "Enter"):
        field.press(key)
    rows = hers.dialog.locator(".members li")
    expect(rows).to_contain_text([ann.username, "Night shift", "From a group"])

    his = tabs.open(bob, thread)
    his.expect_finished("Old.")
    change_groups("bob.groups.clear()")
    expect(his.page.get_by_text("Old.")).to_have_count(0)
    hers.dialog.get_by_role("button", name="Remove Night shift").click()
    expect(rows).to_have_count(1)
