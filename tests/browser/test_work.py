"""The files that the agent's code makes."""

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.test_attachments import choose
from tests.browser.test_embedding import HOST

SALES = "day,n\n" + "".join(f"{day},{day % 7}\n" for day in range(300_000))
CODE = """import pandas as pd
sales = pd.read_csv("sales.csv")
totals = sales.groupby("n").size().rename("days")
totals.plot.bar().figure.savefig("chart.png")
totals.to_excel("totals 1.xlsx")
open("report.html", "w").write(f"<h1>{len(sales)} rows</h1>")
import os; os.mkdir("out")
open("out/a.txt", "w").write("inner"); open("a.txt", "w").write("outer")
"""
ANSWER = (
    "![The chart](chart.png), [the workbook](sandbox:/mnt/data/totals%201.xlsx), "
    "[the notes](sandbox:/mnt/data/out/a.txt) and [no file](none.txt)."
)


@pytest.mark.timeout(300)  # Its children run at low priority, beside the other tests.
def test_a_big_csv_becomes_a_chart_and_a_workbook_that_a_member_sees_live_and_after_a_restart(
    tabs, own_site, model_server
):
    tabs.tolerated += ["WebSocket", "ERR_CONNECTION"]
    own_site.settings |= HOST | {"AGENTSITE_CODE": "on"}
    ann, bob = own_site.start().create_user(), own_site.create_user()
    thread = ann.new_thread(title="Sales")
    ann.post(f"threads/{thread}/members/", username=bob.username, role="viewer")
    tab, other = tabs.open(ann, thread), tabs.open(bob, thread, viewport={"width": 360, "height": 740})
    page, embedded = other.page, tabs.at(bob, f"/tickets/?thread={thread}").page
    choose(tab, {"sales.csv": SALES.encode()})
    expect(tab.page.locator(".file[data-state=stored]")).to_be_visible()
    model_server.expect("Chart this").call("run_python", {"code": CODE}).finish()
    answer = model_server.expect("chart.png")  # The image goes back to the model.
    tab.say("Chart this")

    for each in page, embedded:
        expect(each.get_by_role("img", name="chart.png")).to_be_visible(timeout=120_000)
        expect(each.get_by_role("group", name="First rows of totals 1.xlsx")).to_contain_text("42858")
        report = each.frame_locator(".preview iframe").frame_locator("iframe")
        expect(report.get_by_role("heading")).to_have_text("300000 rows")
    answer.send(ANSWER).finish()
    other.expect_finished("The chart, the workbook, the notes and [no file](none.txt).")
    expect(page.get_by_role("link", name="the notes")).to_have_attribute("download", "out_a.txt")
    expect(embedded.get_by_role("link", name="the workbook")).to_be_visible()
    page.locator(".tool > summary").click()
    expect(page.locator(".tool .hljs-keyword").first).to_have_text("import")
    assert other.scroller.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert violations(page) == []

    ann.wait_idle(thread)
    own_site.restart()
    other.visit(thread)
    chart = page.get_by_role("img", name="chart.png")
    chart.scroll_into_view_if_needed()
    expect(chart).to_have_js_property("naturalWidth", 640)
    with page.expect_download() as download:
        page.get_by_role("link", name="the workbook").click()
    with download.value.path().open("rb") as file:
        assert [*load_workbook(file).active.values][:2] == [("n", "days"), (0, 42858)]
    with page.expect_download() as download:
        page.locator(".download", has_text="chart.png").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
