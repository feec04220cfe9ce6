from playwright.sync_api import expect


def test_a_thread_is_restored_from_the_trash_and_another_deleted_for_good(tabs, ann, answered):
    back, gone = answered("Old."), answered()
    for thread, title in [(back, "Wanted"), (gone, "Unwanted <b>")]:
        ann.patch(f"threads/{thread}/", title=title)
        ann.delete(f"threads/{thread}/")
    tab = tabs.open(ann)
    tab.page.get_by_role("button", name="Trash").click()
    rows = tab.page.locator(".trash li")
    rows.filter(has_text="Unwanted <b>").get_by_role("button", name="Delete for good").click()
    tab.page.get_by_role("button", name="Delete", exact=True).click()
    expect(rows.filter(has_text="Unwanted")).to_have_count(0)
    rows.filter(has_text="Wanted").get_by_role("button", name="Restore").click()
    tab.expect_finished("Old.")
    expect(tab.row(back)).to_be_visible()


def test_a_member_is_told_of_a_link_an_overriding_role_and_a_rival_save(tabs, ann, bob, answered):
    tabs.tolerated.append("409 (Conflict)")
    project, thread = ann.post("projects/", name="Ours")["id"], answered()
    ann.post(f"projects/{project}/members/", username=bob.username, role="editor")
    ann.patch(f"threads/{thread}/", project=project)
    hers, his = tabs.open(ann, thread), tabs.open(bob, thread)
    hers.header.get_by_role("button", name="Share").click()
    hers.dialog.get_by_label("Username").fill(bob.username)
    hers.dialog.get_by_label("Role").select_option("viewer")
    hers.dialog.get_by_role("button", name="Add").click()
    expect(hers.dialog).to_contain_text("keeps the higher role Editor from the project")
    hers.dialog.get_by_role("button", name="Create link").click()

    his.header.get_by_role("button", name="Public").click()
    expect(his.dialog).to_contain_text("This chat has a link.")
    his.dialog.get_by_role("button", name="Leave").click()
    expect(his.dialog).to_contain_text("still be in this chat through the project “Ours”")
    his.dialog.get_by_role("button", name="Leave now").click()
    expect(his.dialog).to_contain_text("is still here as Editor")

    his.page.goto(f"{his.url}/p/{project}/")
    his.page.get_by_role("button", name="Edit instructions").click()
    mine = his.dialog.get_by_label("Instructions", exact=True)
    mine.fill("His")
    ann.patch(f"projects/{project}/", instructions="Hers")
    his.dialog.get_by_role("button", name="Save").click()
    expect(his.dialog.get_by_label("Their text")).to_have_value("Hers")
    expect(mine).to_have_value("His")
    his.dialog.get_by_role("button", name="Replace theirs").click()
    expect(his.page.locator(".instructions")).to_have_text("His")
