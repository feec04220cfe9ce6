from playwright.sync_api import expect

from tests.support.client import wait_for

HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  window.notified = [];
  window.Notification = class {
    static permission = "default";
    static requestPermission = async () => (Notification.permission = "granted");
    constructor(title, { body }) { notified.push(body); }
  };
}"""


def test_a_toast_leads_to_another_thread_that_asks(tabs, ann, careful, model_server):
    thread = ann.new_thread(title="<b>Colours</b>", agent=careful)
    reply = model_server.expect("Ask me later")
    tab = tabs.open(ann)
    ann.prompt(thread, "Ask me later")
    expect(tab.row(thread).get_by_role("img", name="Answering")).to_be_visible()
    reply.call("ask_user", {"question": "Which?"}).finish()
    toast = tab.page.locator(".toast", has_text="“<b>Colours</b>” needs your answer")
    toast.get_by_role("button", name="Open").click()
    expect(tab.question).to_contain_text("Which?")
    tab.stop.click()
    ann.wait_idle(thread)


def test_a_hidden_tab_notifies_once_the_person_has_allowed_it(tabs, ann, model_server):
    thread = ann.new_thread(title="Slow")
    reply = model_server.expect("Take your time").send("Well,")
    tab = tabs.open(ann, thread)
    tab.say("Take your time")
    expect(tab.row(thread).get_by_role("img", name="Answering")).to_be_visible()
    tab.page.evaluate(HIDE)
    tab.page.get_by_role("button", name="Search").click()
    tab.dialog.get_by_role("option", name="Turn on notifications").click()
    reply.finish()
    wait_for(lambda: "“Slow” has finished" in tab.page.evaluate("notified"), "a notification")
    expect(tab.page.locator(".toast", has_text="Slow")).to_have_count(0)
