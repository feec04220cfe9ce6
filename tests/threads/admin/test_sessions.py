import json
import re
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.support.client import next_frame

PAGE = "/admin/threads/thread/sessions/"


def test_the_page_shows_each_live_session_with_its_ref_count(site):
    staff = site.create_user(staff=True)
    browser, login = (
        build_opener(ProxyHandler({}), HTTPCookieProcessor()),
        f"{site.url}/admin/login/?next={PAGE}",
    )
    with browser.open(login) as form:
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form.read().decode())[1]
    fields = {"username": staff.username, "password": staff.password, "csrfmiddlewaretoken": token}
    thread = staff.new_thread(title="<b>Live</b>")
    with staff.socket() as first, staff.socket() as second:
        for tab in (first, second):
            tab.send(json.dumps({"type": "open", "thread": thread}))
            next_frame(tab, "snapshot")
        with browser.open(login, urlencode(fields).encode()) as page:
            (row,) = [row for row in page.read().decode().split("<tr>") if thread in row]
    assert "&lt;b&gt;Live&lt;/b&gt;" in row
    assert '<td class="refs">2</td>' in row


def test_the_index_links_to_the_page_which_says_when_no_runtime_runs(admin_client):
    assert PAGE in admin_client.get("/admin/").text
    assert "starting or stopping" in admin_client.get(PAGE).text
