from playwright.sync_api import expect


def test_an_outsider_is_added_and_notes_pass_while_an_answer_streams(tabs, ann, bob, model_server):
    thread = ann.new_thread(title="Plans")
    reply = model_server.expect("Think aloud").send("So far")
    hers = tabs.open(ann, thread)
    switch = hers.page.get_by_role("button", name="Note", exact=True)
    expect(switch).to_be_hidden()
    hers.say("Think aloud")
    hers.box.fill(f"@{bob.username} is this right?")
    hers.page.get_by_role("button", name=f"Add {bob.username} as an editor").click()
    expect(hers.page.locator(".outsider")).to_be_hidden()
    expect(switch).to_have_attribute("aria-pressed", "true")
    hers.box.press("Enter")

    his = tabs.open(bob, thread, viewport={"width": 360, "height": 700})
    notes = his.page.locator(".prompt[data-note=true] .bubble")
    expect(notes).to_have_text([f"@{bob.username} is this right?"])
    expect(his.queue).to_have_count(0)
    his.page.get_by_role("button", name="Note", exact=True).click()
    his.box.fill(f"Yes @{ann.username[:-1]}")
    expect(his.page.get_by_role("listbox").get_by_role("option").first).to_have_text(f"{ann.username} Person")
    his.box.press("Enter")
    expect(his.box).to_have_value(f"Yes @{ann.username} ")
    his.page.evaluate("wire.hold()")
    his.box.press("Enter")
    expect(his.queue).to_contain_text("Note, waiting to send")
    his.page.reload()
    expect(notes).to_have_count(2)

    reply.finish()
    hers.expect_finished("So far")
    assert [(each["position"], each["note"]) for each in ann.messages(thread)] == [
        (0, False),
        (1, False),
        (2, True),
        (3, True),
    ]


def test_an_agent_picked_with_the_at_sign_answers_one_prompt(tabs, ann):
    agent = ann.post("agents/", title="Wombat reviewer", instructions="Review.")["name"]
    thread = ann.new_thread(title="Review")
    tab = tabs.open(ann, thread)
    tab.box.fill("@womb")
    expect(tab.page.get_by_role("listbox").get_by_role("option")).to_have_text(["Wombat reviewer Agent"])
    tab.box.press("Enter")
    expect(tab.page.locator(".composer .chip")).to_have_text("Wombat reviewer answers this")
    tab.say("First")
    tab.say("Second")
    assert [frame.get("agent") for frame in tab.wait_sent("prompt", thread, 2)] == [agent, None]
    ann.wait_idle(thread)
    ann.delete(f"agents/{agent}/")
