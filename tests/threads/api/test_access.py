import pytest
from django.test import Client

from agentsite.accounts.models import User
from threads.actions.summaries import store_summary
from threads.actions.threads import delete_thread
from threads.api.urls import below_a_thread
from threads.models import Thread

BODY = {"title": "New", "text": "Hi", "question": "q", "username": "outsider", "role": "viewer"}
# What the owner, the editor and the viewer get. A 503 has passed the checks, and found no runtime.
ROUTES = {
    "GET ": (200, 200, 200),
    "PATCH ": (200, 200, 403),
    "DELETE ": (204, 403, 403),
    "GET messages/": (200, 200, 200),
    "POST messages/": (202, 202, 403),
    "GET messages/{answer}/": (200, 200, 200),
    "PATCH messages/{answer}/": (409, 409, 403),
    "DELETE messages/{answer}/": (409, 409, 403),
    "POST attachments/": (415, 415, 403),
    "POST notes/": (201, 201, 403),
    "POST cancel/": (200, 200, 403),
    "POST wake/": (409, 409, 403),
    "POST retry/": (409, 409, 403),
    "POST continue/": (409, 409, 403),
    "POST regenerate/": (202, 202, 403),
    "GET branch/?message={answer}": (200, 200, 200),
    "GET matches/?search=hi": (200, 200, 200),
    "POST branch/": (200, 200, 403),
    "POST fork/": (201, 201, 201),
    "GET origin/": (200, 200, 200),
    "POST post-back/": (409, 409, 409),
    "GET ratings/": (200, 200, 200),
    "POST ratings/": (200, 200, 200),
    "POST answer/": (409, 409, 403),
    "DELETE allowed-tools/send_mail/": (404, 404, 403),
    "GET events/": (503, 503, 503),
    "GET summary/": (200, 200, 200),
    "POST summary/": (503, 503, 403),
    "GET transcript.md": (200, 200, 200),
    "GET export.md": (200, 200, 200),
    "GET export.json": (200, 200, 200),
    "GET missed/": (200, 200, 200),
    "POST missed/summary/": (503, 503, 503),
    "PATCH marks/": (200, 200, 200),
    "POST mute/": (204, 204, 204),
    "DELETE mute/": (204, 204, 204),
    "POST restore/": (200, 403, 403),
    "GET link/": (200, 403, 403),
    "POST link/": (200, 403, 403),
    "DELETE link/": (204, 403, 403),
    "GET link/status/": (200, 200, 200),
    "GET groups/": (200, 200, 200),
    "GET members/": (200, 200, 200),
    "POST members/": (201, 403, 403),
    "DELETE members/?username=viewer": (204, 403, 204),
    "DELETE members/editor/": (204, 204, 403),
}
PEOPLE = ["owner", "editor", "viewer", "outsider", "anonymous"]
CODES = {401: "unauthenticated", 403: "forbidden", 404: "not_found", 409: "conflict", 503: "unavailable"}
CODES[415] = "unsupported_media_type"


def test_the_table_holds_every_route_below_a_thread():
    views = [pattern.callback.view_class for pattern in below_a_thread]
    assert len(ROUTES) == sum(hasattr(v, verb) for v in views for verb in ("get", "post", "patch", "delete"))


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("who", PEOPLE)
def test_each_person_gets_what_their_role_allows(team, who, route):
    answer = team.ask("Hello", "Hi").id
    store_summary(team.thread.id, answer, "Greetings.", "model")
    seq = Thread.objects.get().seq
    method, tail = route.format(answer=answer).split(" ")
    response = getattr(team, who).send(
        method, team.path + tail, BODY | {"message": str(answer), "thumb": "up"}
    )
    assert response.status_code == (*ROUTES[route], 404, 401)[PEOPLE.index(who)]
    if response.status_code >= 400:
        assert response.json().keys() == {"code", "detail"}
        assert response.json()["code"] == CODES[response.status_code]
        assert Thread.objects.get().seq == seq
    elif described := response.resolver_match.func.view_class.gives.get(method):
        serializer = described(data=response.json())
        assert serializer.is_valid(), serializer.errors
        assert serializer.validated_data.keys() == response.json().keys()


def test_a_foreign_a_deleted_and_a_made_up_thread_look_alike(team):
    paths = [team.path, "threads/nothing/", "threads/%00/", f"threads/{'0' * 32}/"]
    answers = [team.outsider.send("GET", path) for path in paths]
    delete_thread(team.thread.id, team.owner.user)
    answers.append(team.owner.send("GET", team.path))
    assert {(answer.status_code, answer.content) for answer in answers} == {(404, answers[0].content)}


def test_staff_are_outsiders_too_and_alone_may_list_sessions(team):
    User.objects.filter(username="outsider").update(is_staff=True, is_superuser=True)
    assert team.outsider.send("GET", team.path).status_code == 404
    people = (team.outsider, team.owner, team.anonymous)
    assert [person.send("GET", "sessions/").status_code for person in people] == [503, 403, 401]


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_without_a_good_token_the_answer_is_a_challenge(team, method, headers):
    response = team.anonymous.send(method, "threads/", headers=headers)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(("who", "status"), [("owner", 400), ("viewer", 403), ("outsider", 404)])
def test_membership_is_checked_before_the_body_by_token_and_by_cookie(team, who, status):
    person = getattr(team, who)
    assert person.send("POST", f"{team.path}messages/", b"{").status_code == status
    person.client = Client(enforce_csrf_checks=True, headers={"X-CSRFToken": "a" * 32})
    person.client.force_login(person.user)
    person.client.cookies["csrftoken"] = "a" * 32
    assert person.send("POST", f"{team.path}messages/", b"{").status_code == status


def test_a_cookie_reads_but_does_not_write_without_the_csrf_token(team):
    team.owner.client = Client(enforce_csrf_checks=True)
    team.owner.client.force_login(team.owner.user)
    assert team.owner.send("GET", team.path).status_code == 200
    refusal = team.owner.send("DELETE", team.path)
    assert (refusal.status_code, refusal.json()["code"]) == (403, "forbidden")
    assert "CSRF" in refusal.json()["detail"]
