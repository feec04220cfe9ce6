import json

from playwright.sync_api import expect

from tests.support.files import pdf, picture, upload

HAND_OVER = """(box, [type, name]) => {
  const data = new DataTransfer();
  data.items.add(new File([`Text of ${name}`], name));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  box.dispatchEvent(new (type === "paste" ? ClipboardEvent : DragEvent)(type, options));
}"""


def choose(tab, files):
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_role("button", name="Attach files").click()
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def test_files_in_a_new_chat_reach_the_model_and_the_other_person(tabs, ann, bob, model_server):
    tab = tabs.open(ann)
    choose(tab, {"<b>.png": picture(), "report.pdf": pdf("Revenue rose"), "blank.pdf": pdf("")})
    tab.box.evaluate(HAND_OVER, ["paste", "pasted.txt"])
    tab.box.evaluate(HAND_OVER, ["drop", "dropped.txt"])
    stored = tab.page.locator(".file[data-state=stored]")
    expect(stored).to_have_count(5)
    tab.page.reload()
    expect(stored.nth(2)).to_contain_text("it holds no text")
    tab.page.get_by_role("button", name="Remove pasted.txt").click()
    expect(stored).to_have_count(4)

    reply = model_server.expect("Read these files").send("Read.").finish()
    tab.say("Read these files")
    tab.expect_finished("Read.")
    expect(stored).to_have_count(0)
    asked = json.dumps(reply.request)
    for part in ("Revenue rose", "Text of dropped.txt", "it holds no text", "data:image/jpeg;base64,"):
        assert part in asked
    assert "pasted.txt" not in asked

    ann.post(f"threads/{tab.thread}/members/", username=bob.username, role="viewer")
    other = tabs.open(bob, tab.thread).page
    expect(other.get_by_role("img", name="<b>.png")).to_have_js_property("naturalWidth", 40)
    with other.expect_download() as download:
        other.get_by_role("link", name="dropped.txt").click()
    assert download.value.path().read_text() == "Text of dropped.txt"


def test_a_prompt_waits_for_its_uploads_and_a_failed_one_says_so(tabs, ann):
    tabs.tolerated.append("ERR_FAILED")
    tab, held = tabs.open(ann), []
    tab.page.route("**/attachments/", lambda route: held.append(route))
    choose(tab, {"slow.txt": b"Slow"})
    tab.wait_until(lambda: held, "the upload")
    tab.box.fill("Too early")
    tab.box.press("Enter")
    expect(tab.page.get_by_role("progressbar", name="Uploading slow.txt")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Send")).to_be_disabled()
    held[0].abort()
    expect(tab.page.locator(".file")).to_contain_text("The upload failed")
    tab.page.get_by_role("button", name="Remove slow.txt").click()
    expect(tab.page.get_by_role("button", name="Send")).to_be_enabled()
    expect(tab.box).to_have_value("Too early")


def test_a_text_beyond_the_window_says_so_and_the_thread_goes_on(tabs, ann, careful, model_server):
    thread = ann.new_thread(title="Long", agent=careful)
    ann.prompt(thread, "Sum up", attachments=[upload(ann, "long.txt", b"word " * 20_000).json()["id"]])
    tab = tabs.open(ann, thread)
    expect(tab.page.get_by_role("note")).to_contain_text("“long.txt” is too long")
    ann.wait_idle(thread)
    reply = model_server.expect("Its start, then").send("Words.").finish()
    tab.say("Its start, then")
    expect(tab.answers.last).to_have_text("Words.")
    assert "Only its beginning is shown" in json.dumps(reply.request)
