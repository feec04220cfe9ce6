import pytest
from playwright.sync_api import expect

from tests.support.model_server import DEFAULT_ANSWER


@pytest.fixture
def project(ann):
    """Ann's project "Launch", deleted afterwards so that other tests find no folder."""
    project = ann.post("projects/", name="Launch")["id"]
    yield project
    ann.request("DELETE", f"projects/{project}/")


def folder(tab, name="Launch"):
    return tab.page.get_by_role("navigation").get_by_role("group", name=name, exact=True)


def heading(tab):
    return tab.page.get_by_role("main").get_by_role("heading", level=1)


def open_project(tabs, user, project, **options):
    return tabs.at(user, f"/p/{project}/", **options)


def choose(tab, option):
    tab.header.get_by_role("button", name="Project options").click()
    tab.header.get_by_text(option, exact=True).click()


def test_two_people_work_in_a_new_project_until_one_is_removed(tabs, site, bob):
    tabs.expect_loss_of_access()
    hers, his = tabs.open(site.create_user()), tabs.open(bob)
    hers.page.get_by_role("button", name="New project").click()
    hers.dialog.get_by_label("Name").fill("Trip")
    hers.page.keyboard.press("Enter")
    expect(heading(hers)).to_have_text("Trip")
    hers.header.get_by_role("button", name="Share").click()
    hers.dialog.get_by_label("Username").fill(bob.username)
    hers.dialog.get_by_role("button", name="Add").click()
    expect(hers.dialog.get_by_role("listitem")).to_have_count(2)

    folder(his, "Trip").get_by_role("link", name="Trip").click()
    expect(heading(his)).to_have_text("Trip")
    his.say("Where shall we go?")
    his.expect_finished(DEFAULT_ANSWER)
    link = f"a[href$='/t/{his.thread}/']"
    expect(folder(his, "Trip").locator(link)).to_have_attribute("aria-current", "page")
    expect(hers.page.get_by_role("main").locator(link)).to_be_visible()

    his.page.go_back()
    expect(heading(his)).to_have_text("Trip")
    his.box.fill("Not finished yet")
    hers.dialog.get_by_role("button", name=f"Remove {bob.username}").click()
    expect(heading(his)).to_have_text("This project isn’t available")
    expect(his.page.get_by_text("Not finished yet")).to_be_visible()
    expect(folder(his, "Trip")).to_have_count(0)


def test_a_move_says_who_will_see_the_thread_and_reaches_them(tabs, ann, bob, project, answered):
    ann.post(f"projects/{project}/members/", username=bob.username, role="viewer")
    thread = answered()
    hers, his = tabs.open(ann, thread), open_project(tabs, bob, project)
    folder(his).get_by_role("button", name="Chats in Launch").click()
    expect(folder(his)).to_contain_text("No chats yet.")

    hers.choose("Move to project")
    hers.dialog.get_by_label("Project", exact=True).select_option(label="Launch")
    expect(hers.dialog).to_contain_text("The members of “Launch” will see this whole chat.")
    hers.dialog.get_by_role("button", name="Move").click()
    for tab in (hers, his):
        expect(folder(tab).get_by_role("link", name="A chat")).to_be_visible()
        expect(tab.row(thread)).to_have_count(1)

    hers.choose("Move to project")
    hers.dialog.get_by_label("Project", exact=True).select_option(label="No project")
    expect(hers.dialog).to_contain_text("will lose it")
    hers.dialog.get_by_role("button", name="Move").click()
    expect(his.row(thread)).to_have_count(0)
    expect(folder(hers)).to_contain_text("No chats yet.")
    expect(hers.row(thread)).to_be_visible()


def test_a_viewer_sees_name_and_instructions_change_as_text_and_changes_nothing(tabs, ann, bob, project):
    ann.post(f"projects/{project}/members/", username=bob.username, role="viewer")
    text = "<img src=x onerror=alert(1)> %(name)s"
    hers, his = open_project(tabs, ann, project), open_project(tabs, bob, project)
    hers.page.get_by_role("button", name="Edit instructions").click()
    hers.dialog.get_by_role("textbox").fill(text)
    hers.dialog.get_by_role("button", name="Save").click()
    expect(his.page.locator(".instructions")).to_have_text(text)
    choose(hers, "Rename")
    hers.dialog.get_by_label("Name", exact=True).fill(text)
    hers.page.keyboard.press("Enter")
    expect(heading(his)).to_have_text(text)
    expect(folder(his, text)).to_be_visible()
    expect(his.box).to_have_count(0)
    for control in ("Edit instructions", "Project options"):
        expect(his.page.get_by_role("main").get_by_role("button", name=control)).to_have_count(0)


def test_refused_instructions_stay_in_their_dialog(tabs, ann, project):
    tabs.tolerated.append("400")
    tab = open_project(tabs, ann, project)
    tab.page.get_by_role("button", name="Edit instructions").click()
    tab.dialog.get_by_role("textbox").fill("long " * 5000)
    tab.dialog.get_by_role("button", name="Save").click()
    expect(tab.dialog.get_by_role("alert")).to_be_visible()
    expect(tab.dialog.get_by_role("textbox")).to_have_value("long " * 5000)


def test_deleting_a_project_keeps_its_threads(tabs, ann, project, answered):
    tabs.expect_loss_of_access()
    thread = answered()
    ann.patch(f"threads/{thread}/", project=project)
    tab = open_project(tabs, ann, project)
    choose(tab, "Delete")
    tab.dialog.get_by_role("button", name="Delete").click()
    expect(tab.page).to_have_url(f"{tab.url}/")
    expect(folder(tab)).to_have_count(0)
    expect(tab.row(thread)).to_be_visible()


def test_a_folder_holds_threads_that_are_older_than_the_first_page(tabs, ann, project, answered):
    old = answered()
    ann.patch(f"threads/{old}/", project=project)
    recent = answered()
    tab = tabs.open(ann)
    tab.page.route(
        "**/threads/?limit=100&archived=false",
        lambda route: route.continue_(url=route.request.url.replace("limit=100", "limit=1")),
    )
    tab.visit()
    expect(tab.page.get_by_role("button", name="Show more")).to_be_visible()
    expect(tab.row(recent)).to_be_visible()
    folder(tab).get_by_role("button", name="Chats in Launch").click()
    expect(tab.row(old)).to_be_visible()
