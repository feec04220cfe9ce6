from playwright.sync_api import expect


def test_a_sleeping_agent_takes_a_message_and_can_be_woken(tabs, ann, model_server):
    tab = tabs.open(ann, ann.new_thread(title="Reminders"))
    card = tab.page.get_by_role("region", name="The agent is sleeping")
    for prompt in ("Remind me", "One more thing"):
        model_server.expect(prompt).call("wait", {"seconds": 7200}).finish()
        tab.say(prompt)
    expect(tab.page.locator(".tool[data-state=done]")).to_have_count(1)
    expect(tab.page.locator(".tool[data-state=waiting]")).to_have_count(1)
    expect(card).to_contain_text("Sleeping until")
    expect(tab.queue).to_have_count(0)
    expect(tab.page.locator(".row .sleeping-dot").first).to_be_visible()
    card.get_by_role("button", name="Wake now").click()
    expect(card).to_be_hidden()
    expect(tab.page.locator(".tool[data-state=done]")).to_have_count(2)
