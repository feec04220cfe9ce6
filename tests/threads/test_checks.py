from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from threads.checks import check_project
from threads.subjects.deleting import watch_listed

urlpatterns = []


def test_our_site_passes():
    assert check_project() == []


@pytest.mark.parametrize(
    ("name", "value", "found", "named"),
    [
        ("MIDDLEWARE", [], "E002", "SessionMiddleware"),
        ("TEMPLATES", [], "E003", "APP_DIRS"),
        ("ROOT_URLCONF", __name__, "W001", 'include("threads.urls")'),
        ("SESSION_ENGINE", "django.contrib.sessions.backends.signed_cookies", "W003", "SESSION_ENGINE"),
        ("AGENTSITE_TOOL_MODULES", "shop.tools", "E007", "a list"),
        ("AGENTSITE_TOOL_MODULES", ["no.such"], "E008", "no.such"),
        ("AGENTSITE_TOKEN_SIGN_IN", "no.such", "E008", "AGENTSITE_TOKEN_SIGN_IN"),
        ("AGENTSITE_SUBJECT_ROLE", "no.such", "E008", "AGENTSITE_SUBJECT_ROLE"),
        ("AGENTSITE_WEBHOOK_NETWORKS", ["office"], "E008", "office"),
        ("AGENTSITE_MODEL", "gpt", "E009", "provider:name"),
        ("DATA_UPLOAD_MAX_MEMORY_SIZE", 1000, "W004", "2465536"),
    ],
)
def test_a_mistake_is_named_with_its_fix(settings, name, value, found, named):
    setattr(settings, name, value)
    problem = check_project()[0]
    assert problem.id == f"threads.{found}"
    assert named in str(problem)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="These are SQLite's options.")
def test_sqlite_needs_immediate_transactions_and_wal():
    with mock.patch.dict(connection.settings_dict, OPTIONS={}):
        assert [problem.id for problem in check_project()] == ["threads.E006", "threads.W002"]


@pytest.mark.parametrize("listed", [["threads.Tiket"], ["Ticket"], "threads.Agent", [object]])
def test_a_wrong_list_of_models_with_threads_stops_the_start_and_names_the_setting(settings, listed):
    settings.AGENTSITE_SUBJECT_MODELS = listed
    with pytest.raises(ImproperlyConfigured, match="AGENTSITE_SUBJECT_MODELS must list"):
        watch_listed()
