"""What a user model with groups, staff and an active flag adds."""

import pytest
from django.conf import settings
from django.contrib import admin
from django.urls import reverse

from tests.support.stored import answering, new_thread
from threads.actions.prompts import prompt
from threads.models import Agent, Reading, Thread
from threads.refusals import Forbidden
from threads.usage.models import Quota
from threads.users import name_of

pytestmark = pytest.mark.skipif(settings.USERS != "staffed", reason="These users have no groups or flags")


def test_groups_open_agents_and_share_quotas(api, person):
    ann = person("ann")
    group = ann.groups.create(name="Support")
    Agent.objects.create(name="closed", title="Closed").groups.add(group)
    assert [agent["name"] for agent in api(ann)("GET", "agents/")["results"]] == ["default", "closed"]
    Quota.objects.create(group=group, shared=True, daily_tokens=0)
    api(ann)("POST", f"threads/{new_thread(ann)}/messages/", {"text": "Hi"}, status=429)


def test_whom_a_property_calls_inactive_starts_no_turn_is_not_added_and_has_no_link(api, client, person):
    ann, bob = person("ann"), person("bob")
    url = api(ann)("POST", f"threads/{(thread := new_thread(ann))}/link/", {})["url"]
    ann.has_left = True
    ann.save()
    with pytest.raises(Forbidden):
        prompt(thread, ann, "Hi")
    assert client.get(url).status_code == 404
    body = {"username": name_of(ann), "role": "viewer"}
    api(bob)("POST", f"threads/{new_thread(bob)}/members/", body, status=400)


def test_every_list_and_form_of_the_admin_opens_and_is_searched_by_username(client, person):
    ann, boss = person("ann"), person("boss")
    boss.is_staff = boss.is_superuser = True
    boss.save()
    client.force_login(boss)
    answering(thread := new_thread(ann, "Toner"), ann).finish()
    rows = {}
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        page = client.get(reverse(f"{name}_changelist"), {"q": name_of(ann)})
        rows[model._meta.model_name] = page.context["cl"].result_count
        assert client.get(reverse(f"{name}_add")).status_code in (200, 403)
    assert rows["thread"] == rows["usagerecord"] == 1
    page = client.get(reverse("admin:threads_thread_change", args=[thread]))
    assert page.context["original"] == Thread.objects.get()
    assert Reading.objects.filter(username=name_of(boss), thread_id=thread).exists()
