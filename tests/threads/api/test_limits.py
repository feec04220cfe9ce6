import pytest

from agentsite.accounts.models import Token
from tests.support.stored import new_thread
from threads.usage.models import Quota


@pytest.mark.parametrize("route", ["messages", "summary"])
def test_a_refusal_is_a_429_that_says_when_it_lifts(client, django_user_model, route):
    user = django_user_model.objects.create(username="ann")
    Quota.objects.create(user=user, daily_tokens=0)
    response = client.post(
        f"/api/v1/threads/{new_thread(user)}/{route}/",
        {"text": "Hi"} if route == "messages" else {},
        "application/json",
        headers={"Authorization": f"Bearer {Token.issue(user)}"},
    )
    assert (response.status_code, response.json()["code"]) == (429, "quota_exceeded")
    assert 0 < int(response["Retry-After"]) <= 24 * 3600
