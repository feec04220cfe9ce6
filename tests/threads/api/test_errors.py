import pytest
from django.db import OperationalError, connection

from threads.models import Message

BAD_BODIES = {
    "cut": (b"{", None),
    "a list": (b"[]", None),
    "null": (b"null", None),
    "not UTF-8": (b'{"text": "\xff"}', None),
    "NaN": (b'{"text": "a", "x": NaN}', None),
    "too large a number": (b'{"text": "a", "x": 1e999}', None),
    "201 deep": (b'{"text": "a", "x": ' + b"[" * 200 + b"]" * 200 + b"}", None),
    "very deep": (b"[" * 100_000, None),
    "no body": (b"", "text"),
    "a number for text": ({"text": 7}, "text"),
    "null for text": ({"text": None}, "text"),
    "empty": ({"text": ""}, "text"),
    "blank": ({"text": " \n"}, "text"),
    "too long": ({"text": "x" * 200_001}, "text"),
    "a number for client_id": ({"text": "a", "client_id": 1}, "client_id"),
    "too long a client_id": ({"text": "a", "client_id": "c" * 201}, "client_id"),
    "an unknown if_busy": ({"text": "a", "if_busy": "wait"}, "if_busy"),
    "a list for if_busy": ({"text": "a", "if_busy": []}, "if_busy"),
}


def coded(response):
    assert isinstance(response.json()["detail"], str)
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize(("body", "field"), BAD_BODIES.values(), ids=BAD_BODIES)
def test_a_bad_body_is_a_400_that_names_the_field_and_stores_nothing(team, body, field):
    response = team.owner.send("POST", f"{team.path}messages/", body)
    assert coded(response) == (400, "invalid")
    assert list(response.json()["fields"]) == ([field] if field else [])
    assert not Message.objects.exists()


@pytest.mark.parametrize("path", ["", "nothing/", "threads", "threads/x/nothing/", "a%0Ab"])
def test_an_unknown_route_is_a_coded_404(team, path):
    assert coded(team.owner.send("POST", path)) == (404, "not_found")


def test_a_wrong_method_is_a_coded_405_that_lists_the_right_ones(team):
    response = team.owner.send("PUT", team.path)
    assert coded(response) == (405, "method_not_allowed")
    assert response["Allow"] == "GET, HEAD, PATCH, DELETE"


def test_a_form_is_a_coded_415(team):
    response = team.owner.send(
        "POST", "threads/", b"title=a", content_type="application/x-www-form-urlencoded"
    )
    assert coded(response) == (415, "unsupported_media_type")


def test_too_large_a_body_is_a_413_that_names_the_limit(team, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    response = team.owner.send("POST", f"{team.path}messages/", {"text": "x" * 1000})
    assert coded(response) == (413, "too_large")
    assert "1,000" in response.json()["detail"]


@pytest.mark.parametrize(
    ("error", "answer"), [(OperationalError, (503, "unavailable")), (KeyError, (500, "server_error"))]
)
def test_a_failure_is_coded_and_its_cause_is_only_logged(team, caplog, error, answer):
    def fail(*query):
        raise error("a private detail")

    with connection.execute_wrapper(fail):
        response = team.owner.send("GET", "threads/")
    assert coded(response) == answer
    assert "a private detail" in caplog.text
    assert "a private detail" not in response.text


@pytest.mark.parametrize("query", ["limit=0", "limit=201", "limit=x", "cursor=x", "cursor=%00", "cursor=x_1"])
@pytest.mark.parametrize("tail", [None, "members/"])
def test_a_bad_query_is_a_400(team, tail, query):
    response = team.owner.send("GET", f"{team.path + tail if tail else 'threads/'}?{query}")
    assert coded(response) == (400, "invalid")
    assert list(response.json()["fields"]) == [query.split("=")[0]]


@pytest.mark.parametrize("accept", ["text/event-stream", "text/markdown", "text/html"])
def test_no_accept_header_is_refused_and_errors_stay_json(team, accept):
    path, headers = f"{team.path}export.md", {"Accept": accept}
    assert team.owner.send("GET", path, headers=headers).status_code == 200
    assert coded(team.outsider.send("GET", path, headers=headers)) == (404, "not_found")
