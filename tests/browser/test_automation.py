from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.support.model_server import DEFAULT_ANSWER


def test_a_schedule_is_made_run_and_paused_and_a_trigger_gets_its_url(tabs, site):
    eve = site.create_user()
    tab = tabs.open(
        eve, eve.new_thread(), viewport={"width": 390, "height": 760}, timezone_id="Europe/Berlin"
    )
    page = tab.page

    def dialog(name):
        return page.get_by_role("dialog", name=name, exact=True)

    def press(name):
        page.get_by_role("dialog").last.get_by_role("button", name=name, exact=True).press("Enter")

    page.goto(f"{site.url}/#schedules")
    press("New schedule")
    dialog("New schedule").get_by_label("Prompt").fill("Sum up <b>today</b>")
    assert violations(page) == []
    press("Save")
    listed = dialog("Schedules and triggers")
    expect(listed).to_contain_text("Weekdays at 9:00")
    [made] = eve.get("schedules/")["results"]
    assert (made["cron"], made["timezone"]) == ("0 9 * * 1-5", "Europe/Berlin")

    press("Edit")
    dialog("Edit schedule").get_by_label("Repeat").select_option("weekly")
    dialog("Edit schedule").get_by_label("Time", exact=True).fill("17:30")
    press("Save")
    expect(listed).to_contain_text("Every Monday at 5:30")
    press("Run now")
    expect(listed).to_contain_text("Past runs")
    press("Pause")
    expect(listed.get_by_role("button", name="Resume")).to_be_focused()
    assert violations(page) == []
    listed.get_by_role("link").click()
    tab.expect_finished(DEFAULT_ANSWER)

    page.set_viewport_size({"width": 1100, "height": 760})
    page.get_by_role("button", name="Schedules").click()
    press("New trigger")
    dialog("New trigger").get_by_label("Prompt").fill("Triage")
    press("Save")
    url = dialog("The trigger’s URL").get_by_role("textbox").input_value()
    assert site.fetch(urlsplit(url).path, "POST", '{"disk": "full"}').status == 202
    press("Done")
    press("Delete")
    expect(dialog("Delete “Triage”?")).to_be_visible()
    dialog("Delete “Triage”?").get_by_role("button", name="Delete").click()
    expect(listed).not_to_contain_text("Triage")
