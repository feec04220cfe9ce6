import pytest
from django.db import connection

from threads.webhooks import api as webhooks
from threads.webhooks.deliveries import Result, claim_delivery, record_attempt
from threads.webhooks.models import Delivery, Webhook

NEW = {"url": "https://receiver.invalid/hook"}


def test_the_secret_is_shown_once_and_stored_encrypted(team):
    response = team.owner.send("POST", "webhooks/", NEW)
    made = response.json()
    assert response.status_code == 201
    assert webhooks.CreatedWebhook(data=made).is_valid()
    secret = made.pop("secret")
    assert made["events"] == ["turn.finished", "question.opened"]
    assert list(team.owner.pages("webhooks/")) == [[made]]
    assert team.owner.send("GET", f"webhooks/{made['id']}/").json() == made
    with connection.cursor() as cursor:
        cursor.execute("SELECT secret FROM threads_webhook")
        assert secret.removeprefix("whsec_") not in cursor.fetchone()[0]


def test_the_log_is_paged_newest_first_and_goes_with_its_webhook(team):
    made = team.viewer.send("POST", "webhooks/", NEW).json()
    path = f"webhooks/{made['id']}/"
    team.ask("One", "1")
    team.ask("Two", "2")
    record_attempt(claim_delivery(made["id"]), Result(204))
    [newer], [older] = team.viewer.pages(f"{path}deliveries/?limit=1")
    assert (newer["status"], older["status"], older["log"][0]["status"]) == ("pending", "delivered", 204)
    assert webhooks.Delivery(data=older).is_valid()
    assert team.viewer.send("GET", f"{path}deliveries/?cursor=x").status_code == 400
    assert team.viewer.send("DELETE", path).status_code == 204
    assert not Delivery.objects.exists()


def test_a_webhook_is_hidden_from_everyone_else(team):
    path = f"webhooks/{team.owner.send('POST', 'webhooks/', NEW).json()['id']}/"
    for request in [("GET", path), ("DELETE", path), ("GET", f"{path}deliveries/"), ("GET", "webhooks/x/")]:
        assert [person.send(*request).status_code for person in (team.editor, team.anonymous)] == [404, 401]
    assert list(team.editor.pages("webhooks/")) == [[]]


@pytest.mark.parametrize(
    "body", [{}, {"url": 1}, {"url": "http://127.0.0.1/"}, NEW | {"events": []}, NEW | {"events": ["x", {}]}]
)
def test_a_bad_webhook_is_refused(team, body):
    response = team.owner.send("POST", "webhooks/", body)
    assert (response.status_code, response.json()["code"]) == (400, "invalid")
    assert not Webhook.objects.exists()


def test_a_user_has_at_most_ten(team):
    assert [team.owner.send("POST", "webhooks/", NEW).status_code for _ in range(11)] == [201] * 10 + [409]
