import pytest

from threads.actions.summaries import store_summary
from threads.actions.threads import delete_thread
from threads.models import Message, Summary

LIST = "/admin/threads/summary/"


@pytest.fixture
def summary(team):
    return store_summary(team.thread.id, team.ask("Hello", "Hi").id, "Greetings.", "model")


def test_a_summary_is_found_until_its_thread_is_deleted(team, summary, admin_client):
    assert "Greetings." in admin_client.get(LIST, {"q": "plans"}).text
    delete_thread(team.thread.id, team.owner.user)
    assert "Greetings." not in admin_client.get(LIST).text


def test_a_summary_cannot_be_added_or_edited(summary, admin_client):
    for tail in ("add/", f"{summary.id}/change/"):
        assert admin_client.post(LIST + tail, {"text": "Mine"}).status_code == 403


@pytest.mark.parametrize("bulk", [False, True])
def test_deleting_a_summary_keeps_the_messages(summary, admin_client, bulk):
    selected = {"action": "delete_selected", "_selected_action": summary.id} if bulk else {}
    admin_client.post(LIST if bulk else f"{LIST}{summary.id}/delete/", selected | {"post": "yes"})
    assert (Summary.objects.count(), Message.objects.count()) == (0, 2)
