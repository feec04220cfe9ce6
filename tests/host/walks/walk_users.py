"""What must work whatever the user model is."""

import io
import sys
import zipfile

import pytest
from channels.layers import BaseChannelLayer
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Group
from django.core.management import call_command

from tests.support.stored import Running, answering, new_thread
from threads.actions.members import set_member
from threads.actions.prompts import prompt
from threads.models import Agent, Member, Message, Role, Thread
from threads.runtime.hints import user_group
from threads.usage.models import Quota, UsageRecord
from threads.users import name_of
from threads.webhooks.deliveries import redeliver
from threads.webhooks.models import Delivery


@pytest.fixture
def ann(person):
    return person("ann")


@pytest.fixture
def bob(person):
    return person("bob")


def found(client, words):
    return {thread["id"] for thread in client("GET", f"threads/?search={words}")["results"]}


def test_the_migrations_are_complete_and_nothing_of_our_site_is_loaded(db):
    call_command("check", fail_level="ERROR")
    call_command("makemigrations", check=True, dry_run=True)
    assert "agentsite" not in sys.modules


def test_members_are_added_listed_and_removed_by_their_username(api, ann, bob):
    as_ann, as_bob = api(ann), api(bob)
    members = f"threads/{as_ann('POST', 'threads/', {})['id']}/members/"
    as_ann("POST", members, {"username": "nobody", "role": "editor"}, status=400)
    as_ann("DELETE", f"{members}nobody/", status=404)
    as_ann("POST", members, {"username": name_of(bob).upper(), "role": "editor"})
    assert [member["username"] for member in as_bob("GET", members)["results"]] == [
        str(ann.get_username()),
        str(bob.get_username()),
    ]
    as_bob("DELETE", f"{members}{name_of(bob)}/")
    as_bob("GET", members, status=404)


def test_a_project_shares_its_threads_until_the_member_is_removed(api, ann, bob):
    as_ann, as_bob = api(ann), api(bob)
    project = as_ann("POST", "projects/", {"name": "Printers"})["id"]
    thread = as_ann("POST", "threads/", {"project": project})["id"]
    as_ann("POST", f"projects/{project}/members/", {"username": name_of(bob), "role": "viewer"})
    assert as_bob("GET", f"threads/{thread}/")["role"] == "viewer"
    as_ann("DELETE", f"projects/{project}/members/{name_of(bob)}/")
    as_bob("GET", f"threads/{thread}/", status=404)


def test_a_search_finds_own_and_shared_threads_and_no_others(api, ann, bob):
    private, shared, own = new_thread(ann), new_thread(ann), new_thread(bob)
    for thread, user in (private, ann), (shared, ann), (own, bob):
        answering(thread, user, "The toner is low").finish()
    set_member(shared, ann, name_of(bob), Role.VIEWER)
    assert found(api(ann), "toner low") == {private, shared}
    assert found(api(bob), "tone") == {shared, own}


def test_exports_name_the_author(api, ann):
    answering(thread := new_thread(ann, "Toner"), ann).finish()
    as_ann = api(ann)
    for path in "export.json", "transcript.md":
        response = as_ann.client.get(f"/support/chat/api/v1/threads/{thread}/{path}")
        assert name_of(ann) in response.getvalue().decode()
    archive = zipfile.ZipFile(io.BytesIO(as_ann("GET", "export.zip").getvalue()))
    assert name_of(ann) in archive.read("agentsite.json").decode()


def test_a_quota_holds_for_its_user_alone(api, ann, bob):
    answering(new_thread(ann), ann).finish()
    assert UsageRecord.objects.filter(user=ann).update(input_tokens=10) == 1
    Quota.objects.create(user=ann, daily_tokens=10)
    Quota.objects.create(group=Group.objects.create(name="Others"), shared=True, daily_tokens=0)
    api(ann)("POST", f"threads/{new_thread(ann)}/messages/", {"text": "Hi"}, status=429)
    api(bob)("POST", f"threads/{new_thread(bob)}/messages/", {"text": "Hi"})


def test_an_agent_with_groups_is_closed_to_whoever_is_in_none(api, ann):
    Agent.objects.create(name="closed", title="Closed").groups.create(name="Others")
    assert [agent["name"] for agent in api(ann)("GET", "agents/")["results"]] == ["default"]


def test_only_staff_list_live_sessions(api, ann):
    api(ann)("GET", "sessions/", status=403)


def test_a_finished_turn_is_queued_for_its_members_webhook(api, ann):
    webhook = api(ann)("POST", "webhooks/", {"url": "https://example.org/hook"})["id"]
    answering(new_thread(ann), ann).finish()
    assert len(api(ann)("GET", f"webhooks/{webhook}/deliveries/")["results"]) == 1
    assert redeliver(Delivery.objects.all()) == 1


def test_a_link_opens_without_an_account(api, client, ann):
    answering(thread := new_thread(ann), ann, "The toner is low").finish()
    url = api(ann)("POST", f"threads/{thread}/link/", {})["url"]
    assert "The toner is low" in client.get(url).text


def test_any_key_makes_a_name_that_a_channel_layer_takes(ann, bob):
    assert BaseChannelLayer().require_valid_group_name(user_group(ann.pk))
    assert user_group(ann.pk) == user_group(str(ann.pk)) != user_group(bob.pk)


@pytest.mark.parametrize("model", ["Person", "Customer"])
def test_deleting_a_user_deletes_private_threads_and_hands_shared_ones_over(api, ann, bob, model):
    _private, shared = new_thread(ann), new_thread(ann)
    set_member(shared, ann, name_of(bob), Role.EDITOR)
    prompt(shared, ann, "Is the toner low?")
    Running(shared).finish()
    apps.get_model(settings.USERS, model)._default_manager.filter(pk=ann.pk).delete()
    assert [str(thread.id) for thread in Thread.objects.existing()] == [shared]
    assert Member.objects.get(user=bob).role == Role.OWNER
    assert Message.objects.get(thread=shared, role="user").author is None
    assert found(api(bob), "toner") == {shared}
