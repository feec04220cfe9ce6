"""The walks need `tests.host.settings`, so pytest doesn't find them by itself: `test_hosts.py` runs them."""

import pytest
from django.contrib.auth import get_user_model
from django.test import Client


class Api:
    """The REST API as one signed-in person."""

    def __init__(self, user):
        self.client = Client()
        self.client.force_login(user)

    def __call__(self, method, path, body=None, *, status=None):
        options = {} if body is None else {"data": body, "content_type": "application/json"}
        response = getattr(self.client, method.lower())(f"/support/chat/api/v1/{path}", **options)
        assert response.status_code == status if status else response.status_code < 300, response.content
        return response.json() if response.get("Content-Type") == "application/json" else response


@pytest.fixture
def person(db):
    return lambda name: get_user_model().called(name)


@pytest.fixture
def api():
    return Api
