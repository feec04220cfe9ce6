from playwright.sync_api import expect

from tests.support.files import indexed, manual, stock_project, zipped

FACT = "The fuse is in the <b>cellar</b>."
DROP = """(target, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_files_are_dropped_into_a_project_replaced_and_deleted(tabs, site, tmp_path):
    user = site.create_user()
    page = tabs.at(user, f"/p/{stock_project(user, {})}/").page
    files = page.get_by_role("region", name="Files")
    dropped = {"all.zip": zipped({"docs/a.txt": "Alpha", "empty.txt": ""}), "bad.zip": b"PK\x03\x04"}
    tabs.tolerated.append("status of 400")
    files.evaluate(DROP, [[name, list(content)] for name, content in dropped.items()])
    expect(files.get_by_role("alert")).to_contain_text(
        "“bad.zip” wasn’t added. The file is cut off or damaged."
    )
    expect(files.locator("summary")).to_have_text("1 ready · 1 failed")
    expect(files.locator("[data-status=failed]")).to_contain_text("it holds no text")
    expect(page.locator(".composer .attachments")).to_have_count(0)

    (tmp_path / "b.txt").write_text("Beta")
    with page.expect_file_chooser() as chooser:
        files.get_by_role("button", name="Replace docs/a.txt").click()
    chooser.value.set_files(tmp_path / "b.txt")
    expect(files.locator(".about > a")).to_have_text(["docs/b.txt", "empty.txt"])
    files.get_by_role("button", name="Delete empty.txt").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(files.locator("summary")).to_have_text("1 ready")


def test_a_mark_opens_its_passage_and_page_and_outlives_the_file(tabs, site, model_server):
    user = site.create_user()
    project = stock_project(user, {"manual.pdf": manual(9, {8: FACT})})
    [file] = indexed(user, project)
    thread = user.new_thread(project=project, title="T")
    model_server.expect("Which fuse").call("search_files", {"query": "fuse"}).finish()
    model_server.expect("Which fuse").send("Below [1], not above [7] or in `a[1]`.").finish()
    user.prompt(thread, "Which fuse?")
    page = tabs.open(user, thread).page
    expect(page.locator(".answer .markdown")).to_have_text("Below 1, not above [7] or in a[1].")
    expect(page.locator(".markdown button")).to_have_count(1)
    page.get_by_role("button", name="Source 1").click()
    dialog = page.get_by_role("dialog", name="manual.pdf")
    expect(dialog.locator("blockquote")).to_contain_text(FACT)
    expect(dialog.get_by_role("img", name="Page 8")).to_have_js_property("naturalHeight", 1600)
    page.keyboard.press("Escape")

    stranger = tabs.stranger(site.url)
    stranger.goto(user.post(f"threads/{thread}/link/")["url"])
    stranger.get_by_role("button", name="Source 1").click()
    expect(stranger.locator(".sources blockquote")).to_be_visible()

    user.delete(f"projects/{project}/files/{file['id']}/")
    tabs.expect_loss_of_access()
    page.get_by_text("Sources (1)").click()
    page.get_by_role("button", name="manual.pdf").click()
    expect(dialog).to_contain_text(FACT)
    expect(dialog).to_contain_text("deleted or replaced")
