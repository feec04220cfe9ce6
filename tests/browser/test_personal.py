from playwright.sync_api import expect


def test_a_prompt_is_saved_filled_and_shared_and_a_memory_is_seen_and_forgotten(
    tabs, site, bob, model_server
):
    eve = site.create_user()
    tab = tabs.open(eve, eve.new_thread(title="Bees"), viewport={"width": 390, "height": 760})
    page, keys = tab.page, tab.page.keyboard

    def dialog(name):
        return page.get_by_role("dialog", name=name, exact=True)

    tab.box.fill("/")
    page.get_by_role("option", name="Manage saved prompts").click()
    page.get_by_role("button", name="New prompt").click()
    dialog("New prompt").get_by_label("Name").fill("keep")
    dialog("New prompt").get_by_label("Text").fill("Remember my {{animals}} in {{place}}: {{animals}}!")
    dialog("New prompt").get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Share /keep").click()
    expect(dialog("Share /keep")).to_be_visible()
    keys.type(bob.username)
    dialog("Share /keep").get_by_role("button", name="Add", exact=True).click()
    expect(dialog("Share /keep").locator(".members")).to_contain_text(bob.username)
    dialog("Share /keep").get_by_role("button", name="Close").click()
    dialog("Saved prompts").get_by_role("button", name="Close").click()

    expect(tab.box).to_be_focused()
    keys.type("ke")
    expect(tab.box).to_have_value("/ke")
    expect(page.get_by_role("option", name="/keep")).to_have_attribute("aria-selected", "true")
    keys.press("Enter")
    expect(dialog("/keep").get_by_label("animals")).to_be_focused()
    keys.type("$& <b>bees</b>\nYork")
    keys.press("Enter")
    expect(dialog("/keep")).to_have_count(0)
    keys.type(" Thanks")
    expect(tab.box).to_have_value("Remember my $& <b>bees</b> in York: $& <b>bees</b>! Thanks")
    expect(tab.prompts).to_have_count(0)

    model_server.expect("Remember my").call("remember", {"text": "Keeps <b>bees</b> in York."}).finish()
    model_server.expect("Remember my").send("Noted.").finish()
    keys.press("Enter")
    tab.expect_finished("Noted.")
    expect(page.locator(".remembered")).to_contain_text("Keeps <b>bees</b> in York.")

    page.locator(".remembered").get_by_role("button", name="Manage").click()
    expect(dialog("Personalize")).to_contain_text("Keeps <b>bees</b> in York.")
    page.get_by_role("button", name="Edit instructions").click()
    dialog("Your instructions").get_by_role("textbox").fill("Be brief.")
    dialog("Your instructions").get_by_role("button", name="Save").click()
    expect(dialog("Your instructions")).to_have_count(0)
    page.get_by_role("button", name="Forget").click()
    expect(dialog("Personalize")).to_contain_text("Ask an agent to remember something")
    keys.press("Escape")

    page.set_viewport_size({"width": 1200, "height": 760})
    page.get_by_role("button", name="Personalize").click()
    expect(dialog("Personalize")).to_contain_text("Be brief.")
    keys.press("Escape")
    tab.header.get_by_role("button", name="Share").click()
    expect(dialog("Share chat")).to_contain_text("Answers written before then may show them")
