import pytest

from tests.threads.api.team import AWKWARD
from tests.threads.api.test_access import PEOPLE
from threads.projects import serializers
from threads.projects.urls import below_a_project

BODY = {"name": "New", "username": "outsider", "role": "viewer"}
ROUTES = {
    "GET ": (200, 200, 200),
    "PATCH ": (200, 200, 403),
    "DELETE ": (204, 403, 403),
    "GET members/": (200, 200, 200),
    "GET groups/": (200, 200, 200),
    "POST members/": (201, 403, 403),
    "DELETE members/?username=viewer": (204, 403, 204),
    "DELETE members/editor/": (204, 204, 403),
}


@pytest.fixture
def project(team):
    project = team.owner.send("POST", "projects/", {"name": "Trip"}).json()["id"]
    for role in ("editor", "viewer"):
        team.owner.send("POST", f"projects/{project}/members/", {"username": role, "role": role})
    return project


def test_the_table_holds_every_route_below_a_project():
    views = [pattern.callback.view_class for pattern in below_a_project]
    assert len(ROUTES) == sum(hasattr(v, verb) for v in views for verb in ("get", "post", "patch", "delete"))


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("who", PEOPLE)
def test_each_person_gets_what_their_role_allows(team, project, who, route):
    method, tail = route.split(" ")
    response = getattr(team, who).send(method, f"projects/{project}/{tail}", BODY)
    assert response.status_code == (*ROUTES[route], 404, 401)[PEOPLE.index(who)]
    if response.status_code < 204:
        serializer = response.resolver_match.func.view_class.gives[method](data=response.json())
        assert serializer.is_valid(), serializer.errors
        assert serializer.validated_data.keys() == response.json().keys()


def test_projects_are_listed_for_their_members_with_any_name(team):
    for name in AWKWARD:
        team.owner.send("POST", "projects/", {"name": name, "instructions": name, "mcp_servers": ["x"]})
    listed = [project for page in team.owner.pages("projects/?limit=4") for project in page]
    assert [(p["name"], p["instructions"], p["mcp_servers"]) for p in listed] == [(n, n, []) for n in AWKWARD]
    assert serializers.Project(data=listed, many=True).is_valid()
    assert list(team.outsider.pages("projects/")) == [[]]


@pytest.mark.parametrize(
    "body", [{}, {"name": " "}, {"name": 1}, {"name": "a", "instructions": "x" * 20_001}]
)
def test_a_bad_project_is_refused(team, body):
    assert team.owner.send("POST", "projects/", body).status_code == 400
    assert list(team.owner.pages("projects/")) == [[]]


def test_a_thread_is_moved_in_listed_by_project_and_moved_out(team, project):
    team.ask("Hello")
    for target, count in [(project, 1), (None, 0)]:
        assert team.editor.send("PATCH", team.path, {"project": target}).status_code == 403
        assert team.owner.send("PATCH", team.path, {"project": target}).json()["project"] == target
        assert len(team.viewer.send("GET", f"threads/?project={project}").json()["results"]) == count
    assert team.owner.send("GET", "threads/?project=x").status_code == 400
    assert team.editor.send("POST", "threads/", {"project": project}).json()["project"] == project
