import pytest
from django.test import Client

from tests.support.viewer import watching
from threads.actions import prompts
from threads.models import Message


def make_link(team):
    return team.owner.send("POST", f"{team.path}link/").json()["url"]


def test_a_link_shows_the_branchs_text_and_nothing_else(team):
    answer = team.ask("<b>Hello</b>", "Hi")
    hidden = [
        {"type": "reasoning", "text": "SECRET"},
        {"type": "tool_call", "id": "1", "name": "SECRET", "arguments": {"key": "SECRET"}},
        {
            "type": "tool_result",
            "id": "1",
            "content": "SECRET",
            "files": [{"id": "SECRET", "name": "SECRET"}],
        },
    ]
    Message.objects.filter(id=answer.id).update(parts=[*hidden, {"type": "text", "text": "Public"}])
    Message.objects.update(mentions=[{"thread": "SECRET", "title": "SECRET", "summary": "SECRET"}])
    Message.objects.create(thread=team.thread, role="user", parts=[{"type": "text", "text": "SECRET"}])
    team.ask("More", "Streaming", finish=False)
    prompts.prompt(team.thread.id, team.owner.user, "SECRET")

    page = Client().get(make_link(team))
    assert all(text in page.text for text in ("&lt;b&gt;Hello", "Public", "has a file", "Streaming"))
    assert not any(text in page.text for text in ("SECRET", "owner", "editor", str(team.thread.id)))
    assert page["Referrer-Policy"] == "no-referrer"
    assert "noindex" in page["X-Robots-Tag"]
    assert "no-store" in page["Cache-Control"]


def test_a_link_needs_no_sign_in_where_a_host_requires_one_by_default(team, settings):
    url = make_link(team)
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "django.contrib.auth.middleware.LoginRequiredMiddleware"]
    assert Client().get(url).status_code == 200
    team.owner.send("POST", f"{team.path}link/", {"signed_in": True})
    assert Client().get(url).status_code == 302


def test_a_long_thread_is_read_a_page_at_a_time(team):
    team.fill(60)
    url = make_link(team)
    assert "?before=10" in Client().get(url).text
    assert ">m0<" in Client().get(f"{url}?before=10").text
    assert Client().get(f"{url}?before=-1").status_code == 404


@pytest.mark.parametrize("ended", ["link/", ""])
def test_a_link_stays_dead_after_a_revocation_or_an_undone_delete(team, ended):
    url = make_link(team)
    assert make_link(team) == url
    team.owner.send("DELETE", team.path + ended)
    team.owner.send("POST", f"{team.path}restore/")
    assert make_link(team) != url
    assert Client().get(url).status_code == 404


def test_a_link_can_be_kept_to_people_who_are_signed_in(team):
    url, reader = make_link(team), Client()
    with watching(team.thread.id, team.viewer.user) as viewer:
        made = team.owner.send("POST", f"{team.path}link/", {"signed_in": True})
    assert viewer.fields["link_signed_in"] is True
    assert made.json() == {"url": url, "signed_in": True}
    assert make_link(team) == url
    assert team.viewer.send("GET", f"{team.path}link/status/").json() == {"linked": True, "signed_in": True}
    turned_away = reader.get(url)
    assert (turned_away.status_code, "next=/s/" in turned_away["Location"]) == (302, True)
    reader.force_login(team.outsider.user)
    assert "Plans" in reader.get(url).text
    team.owner.send("POST", f"{team.path}link/", {"signed_in": False})
    assert Client().get(url).status_code == 200
