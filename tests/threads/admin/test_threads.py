import pytest
from django.contrib.auth.models import Permission
from django.utils.html import escape

from tests.threads.api.team import AWKWARD, Person
from threads.actions.members import set_member
from threads.actions.summaries import store_summary
from threads.actions.threads import create_thread, delete_thread, rename_thread
from threads.models import Message, Role, Thread

LIST = "/admin/threads/thread/"


@pytest.fixture
def url(team):
    return f"{LIST}{team.thread.id}/"


def listed(client, **query):
    return {thread.title: thread.length for thread in client.get(LIST, query).context["cl"].result_list}


def test_threads_are_searched_filtered_and_counted(team, admin_client):
    create_thread(team.outsider.user, "Recipes")
    team.ask("About Lisbon", finish=False)
    assert listed(admin_client, agent="default") == {"Plans": 2, "Recipes": 0}
    for query in (
        {"q": "plans"},
        {"q": "lisbon"},
        {"q": "viewer"},
        {"q": team.thread.id},
        {"status": "busy"},
    ):
        assert listed(admin_client, **query) == {"Plans": 2}
    assert listed(admin_client, q='"; -- %') == {}


def test_the_list_takes_no_query_per_thread(team, admin_client, django_assert_max_num_queries):
    for _ in range(20):
        create_thread(team.owner.user)
    with django_assert_max_num_queries(8):
        admin_client.get(LIST)


@pytest.mark.parametrize("text", AWKWARD)
def test_what_people_and_models_write_stays_text_on_every_page(team, url, admin_client, text):
    rename_thread(team.thread.id, team.owner.user, text)
    set_member(team.thread.id, team.owner.user, Person(text).user.username, Role.VIEWER)
    answer = team.ask(text, text)
    summary = store_summary(team.thread.id, answer.id, text, text)
    parts = [{"type": "reasoning", "text": text}, {"type": "tool_call", "name": text, "arguments": text}]
    Message.objects.filter(id=answer.id).update(parts=parts, error={"code": "x", "detail": text})
    summaries = "/admin/threads/summary/"
    for page in (LIST, f"{url}change/", f"{url}delete/", summaries, f"{summaries}{summary.id}/change/"):
        html = admin_client.get(page).text
        assert escape(text) in html
        assert "<b>" not in html


def test_the_transcript_shows_unfinished_text_once(team, url, admin_client):
    team.ask("Hello", "So far ", "so good", finish=False)
    assert admin_client.get(f"{url}change/").text.count("So far so good") == 1


def test_a_long_transcript_is_paged(team, url, admin_client):
    team.fill(60)
    latest, earlier, odd = (
        admin_client.get(f"{url}change/{q}").text for q in ("", "?before=10", "?before=x")
    )
    assert 'href="?before=10#transcript"' in latest
    assert [(">m9<" in html, ">m10<" in html) for html in (latest, earlier, odd)] == [
        (False, True),
        (True, False),
        (False, True),
    ]


def test_a_rename_is_an_event_and_a_title_cannot_be_removed(team, url, admin_client):
    assert admin_client.post(f"{url}change/", {"title": "Renamed"}).status_code == 302
    assert "Renamed" in team.thread.events.latest("seq").frame
    assert "not removed" in admin_client.post(f"{url}change/", {"title": " "}).text
    assert Thread.objects.get().title == "Renamed"


@pytest.mark.parametrize("bulk", [False, True])
def test_deleting_stops_the_turn_tells_the_viewers_and_hides_the_thread(team, url, admin_client, bulk):
    answer = team.ask("Hello", "Half", finish=False)
    selected = {"action": "delete_selected", "_selected_action": team.thread.id} if bulk else {}
    admin_client.post(LIST if bulk else f"{url}delete/", selected | {"post": "yes"})
    assert Message.objects.get(id=answer.id).status == "cancelled"
    assert team.thread.events.filter(type="thread.deleted").exists()
    assert listed(admin_client) == {}


def test_the_confirmation_page_collects_no_messages(team, url, admin_client, django_assert_max_num_queries):
    team.fill(100)
    with django_assert_max_num_queries(6):
        assert admin_client.get(f"{url}delete/").context["deleted_objects"] == ["Plans"]


def test_a_deleted_thread_has_no_page_and_no_export(team, url, admin_client):
    delete_thread(team.thread.id, team.owner.user)
    assert [admin_client.get(url + tail).status_code for tail in ("change/", "export.md")] == [302, 404]


def test_the_exports_are_those_of_the_api(team, url, admin_client):
    team.ask("Hello", "Hi")
    assert admin_client.get(f"{url}export.md").text == team.owner.send("GET", f"{team.path}export.md").text
    assert len(admin_client.get(f"{url}export.json").json()["messages"]) == 2
    assert admin_client.get(f"{url}export.pdf").status_code == 404


def test_threads_cannot_be_added(admin_client):
    assert admin_client.get(f"{LIST}add/").status_code == 403


def test_reading_takes_the_view_permission_which_allows_no_writing(team, url, client):
    def statuses():
        return [
            client.get(page).status_code for page in (f"{url}change/", f"{url}export.md", f"{LIST}sessions/")
        ]

    user = team.owner.user
    client.force_login(user)
    assert statuses() == [302, 302, 302]
    user.is_staff = True
    user.save()
    assert statuses() == [403, 403, 403]
    user.user_permissions.add(Permission.objects.get(codename="view_thread"))
    assert statuses() == [200, 200, 200]
    for tail in ("change/", "delete/", f"stop/{team.thread.id}/"):
        assert client.post(url + tail, {"title": "Mine", "post": "yes"}).status_code == 403


def test_the_transcript_shows_who_approved_a_call_and_links_to_its_subagent(team, url, admin_client):
    child = Thread.objects.create(parent=team.thread)
    call = {"id": "1", "name": "<i>tool", "child": str(child.id), "signature": "opaque"}
    team.fill(1)
    Message.objects.update(
        parts=[
            call | {"type": "tool_call", "arguments": "<i>in", "approved_by": "editor"},
            {"type": "tool_result", "id": "1", "name": "tool", "content": "<i>out", "is_error": True},
        ]
    )
    page = admin_client.get(f"{url}change/").text
    for shown in ("approved by editor", "&lt;i&gt;in", "&lt;i&gt;out", f"{LIST}{child.id}/change/"):
        assert shown in page
    assert "<i>" not in page
    assert "opaque" not in page
