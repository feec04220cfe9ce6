from django.template.loader import render_to_string
from django.urls import URLResolver

import threads.urls


def routes(patterns):
    for pattern in patterns:
        yield from routes(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern]


def test_no_route_takes_sqlites_write_lock_under_atomic_requests():
    every = list(routes(threads.urls.urlpatterns))
    atomic = [route.name for route in every if not getattr(route.callback, "_non_atomic_requests", None)]
    assert every
    assert atomic == []


def test_an_operators_copy_of_the_api_reference_finds_the_table_that_it_includes():
    assert "<code>limit</code>" in render_to_string("api/_rows.html", {"rows": [{"name": "limit"}]})


def test_login_required_middleware_stops_only_the_routes_that_need_a_session():
    every = routes(threads.urls.urlpatterns)
    stopped = {route.name for route in every if getattr(route.callback, "login_required", True)}
    assert stopped == {
        "chat",
        "thread",
        "project",
        "inbox",
        "catalog",
        "socket",
        "mcp-sign-in",
        "mcp-signed-in",
    }
