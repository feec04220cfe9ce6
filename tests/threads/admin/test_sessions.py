import json
import re
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from django.utils import timezone

from tests.support.client import next_frame
from threads.models import Message, Process
from threads.runtime.heartbeat import SILENCE, Heartbeat
from threads.runtime.live_sessions import MOST_SESSIONS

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


def test_other_processes_publish_their_busiest_sessions_until_they_fall_silent(team, admin_client):
    idle = {"id": "idle", "thread": str(team.thread.id), "state": "idle", "refs": 2, "generation": 0}
    other = Heartbeat()
    other.beat(
        [idle | {"id": "at-work", "state": "busy", "refs": 1}] + [idle] * (MOST_SESSIONS - 1),
        MOST_SESSIONS + 1,
    )
    page = admin_client.get(PAGE)
    assert len(page.context["rows"]) == MOST_SESSIONS
    assert "at-work" in page.text
    assert f"<td>{MOST_SESSIONS + 1}</td>" in page.text
    Process.objects.update(beat_at=timezone.now() - 2 * SILENCE)
    assert admin_client.get(PAGE).context["rows"] == []
    other.leave()


def test_stop_ends_the_turn_that_it_names_and_no_later_one(team, admin_client):
    first = team.ask("Hello", "Half", finish=False)
    stop = f"/admin/threads/thread/{team.thread.id}/stop/{first.turn_id}/"
    assert stop in admin_client.get(PAGE).text
    assert admin_client.get(stop).status_code == 405
    admin_client.post(stop)
    second = team.ask("Again", "More", finish=False)
    admin_client.post(stop)
    assert [Message.objects.get(id=m.id).status for m in (first, second)] == ["cancelled", "streaming"]


def test_the_index_links_to_the_page_which_says_when_no_process_runs(admin_client):
    assert PAGE in admin_client.get("/admin/").text
    assert "No process is running" in admin_client.get(PAGE).text
