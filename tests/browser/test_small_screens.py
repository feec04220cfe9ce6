from playwright.sync_api import expect


def test_small_screens_keep_the_transcript_and_menus_in_view(tabs, ann, careful, model_server):
    thread = ann.new_thread(title="Crowded", agent=careful)
    steps = [{"content": f"Step {number}", "status": "pending"} for number in range(9)]
    model_server.expect("Plan it all").call("update_plan", {"entries": steps}).finish()
    working = model_server.expect("Plan it all").send("Working on it.")
    ann.prompt(thread, "Plan it all")
    for number in range(6):
        ann.prompt(thread, f"Then this, {number}", if_busy="queue")
    tab = tabs.open(ann, thread, viewport={"width": 375, "height": 667})
    plan = tab.page.locator(".plan")
    expect(plan).to_contain_text("0 of 9 done")
    expect(tab.queue).to_have_count(6)
    assert tab.scroller.bounding_box()["height"] > 667 * 0.45

    tab.page.get_by_role("button", name="Dismiss the plan").click()
    tab.visit(thread)
    expect(tab.queue).to_have_count(6)
    expect(plan).to_have_count(0)
    working.call("update_plan", {"entries": steps[:2]}).call(
        "ask_user", {"question": "Which?", "options": ["This", "That"]}
    ).finish()
    expect(plan).to_contain_text("0 of 2 done")
    expect(tab.question).to_be_visible()

    # The menu is taller than the room above its row, and than the room below.
    tab.page.set_viewport_size({"width": 1366, "height": 420})
    tab.row(thread).hover()
    tab.row(thread).locator("..").get_by_role("button", name="Chat options").click()
    expect(tab.page.locator(".menu:popover-open")).to_be_in_viewport(ratio=1)
    tabs.close()
    ann.delete(f"threads/{thread}/")
