import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from threads.webhooks.actions import create_webhook
from threads.webhooks.deliveries import Result, claim_delivery, record_attempt
from threads.webhooks.models import Delivery, Webhook

URL = "https://receiver.invalid/<b>"


@pytest.fixture
def delivery(team):
    webhook = create_webhook(team.owner.user, URL)
    team.ask("Hello", "Confidential")
    record_attempt(claim_delivery(webhook.id), Result(200))
    return Delivery.objects.get()


def test_staff_add_a_webhook_of_their_own_and_see_its_secret_once(admin_client, admin_user):
    add, form = reverse("admin:threads_webhook_add"), {"url": URL, "events": ["turn.finished"]}
    assert admin_client.get(add).status_code == 200
    assert "not a public address" in admin_client.post(add, form | {"url": "http://127.0.0.1/"}).text
    page = admin_client.post(add, form).text
    webhook = Webhook.objects.get(user=admin_user, events=["turn.finished"])
    assert webhook.secret.reveal() in page
    again = admin_client.get(reverse("admin:threads_webhook_change", args=[webhook.id]))
    assert (again.status_code, "whsec_" in again.text) == (200, False)


def test_staff_switch_a_webhook_off_but_cannot_point_it_elsewhere(admin_client, delivery):
    change = reverse("admin:threads_webhook_change", args=[delivery.webhook_id])
    admin_client.post(change, {"url": "https://other.invalid/"})
    assert Webhook.objects.values_list("url", "active").get() == (URL, False)


def test_the_log_shows_results_and_nothing_that_was_said(admin_client, delivery):
    log = reverse("admin:threads_delivery_changelist", query={"webhook__id__exact": str(delivery.webhook_id)})
    assert log in admin_client.get(reverse("admin:threads_webhook_changelist")).text
    for url in (log, reverse("admin:threads_delivery_change", args=[delivery.id])):
        page = admin_client.get(url).text
        assert [text in page for text in ("HTTP 200", "Confidential", URL)] == [True, False, False]


@pytest.mark.parametrize(("permission", "status"), [("view", "delivered"), ("change", "pending")])
def test_redelivering_takes_the_change_permission(client, team, delivery, permission, status):
    staff = team.outsider.user
    staff.is_staff = True
    staff.save()
    staff.user_permissions.add(Permission.objects.get(codename=f"{permission}_delivery"))
    client.force_login(staff)
    action = {"action": "send_again", "_selected_action": [delivery.id]}
    client.post(reverse("admin:threads_delivery_changelist"), action)
    assert Delivery.objects.get().status == status


def test_a_webhook_that_is_off_is_not_redelivered_to(admin_client, delivery):
    Webhook.objects.update(active=False)
    log = reverse("admin:threads_delivery_changelist")
    assert "send_again" not in admin_client.get(log, {"webhook__id__exact": delivery.webhook_id}).text
    action = {"action": "send_again", "_selected_action": [delivery.id]}
    assert "its webhook is off" in admin_client.post(log, action, follow=True).text
    assert Delivery.objects.get().status == "delivered"
