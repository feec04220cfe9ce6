from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.urls import reverse

from agentsite.accounts.models import Invitation, Token, User
from tests.agentsite.accounts.steps import is_signed_in
from threads.actions.members import set_member
from threads.actions.threads import create_thread
from threads.models import Role
from threads.sharing.actions import create_link
from threads.sharing.models import Link
from threads.webhooks.actions import create_webhook
from threads.webhooks.models import Webhook


def by_saving(user, is_active):
    user.is_active = is_active
    user.save()


def by_update(user, is_active):
    User.objects.filter(pk=user.pk, is_active=not is_active).update(is_active=is_active)


def by_bulk_update(user, is_active):
    user.is_active = is_active
    User.objects.bulk_update([user], ["is_active"])


def by_sql(user, is_active):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_user SET is_active = %s WHERE id = %s", [is_active, user.pk])


def is_up(link):
    return Client().get(reverse("linked", args=[link.key])).status_code == 200


def hand_out(user):
    """Returns a function that names what still works."""
    secret, browser = Token.issue(user), Client()
    browser.force_login(user)
    link = create_link(create_thread(user).thread_id, user)
    create_webhook(user, "https://receiver.invalid/")
    (invitation := Invitation(note="A friend", created_by=user)).issue()

    def working():
        state = {
            "token": Token.find(secret),
            "session": is_signed_in(browser),
            "link": is_up(link),
            "invitation": Invitation.find(invitation.key),
            "webhook": Webhook.objects.filter(user=user, active=True, user__is_active=True).exists(),
        }
        return {name for name, works in state.items() if works}

    return working


@pytest.mark.parametrize("deactivate", [by_saving, by_update, by_bulk_update, by_sql])
def test_what_a_deactivated_user_handed_out_stops_and_stays_stopped(ann, admin_user, deactivate):
    anns, others = hand_out(ann), hand_out(admin_user)
    deactivate(ann, False)
    assert anns() == set()
    by_update(ann, True)
    assert (anns(), len(others())) == (set(), 5)


def test_a_write_that_leaves_a_user_active_revokes_nothing(ann):
    working = hand_out(ann)
    ann.save()
    User.objects.update(is_active=True)
    assert len(working()) == 5


@pytest.mark.parametrize("leave", [lambda user: by_saving(user, False), User.delete])
def test_in_a_shared_thread_a_link_goes_with_the_owner_who_made_it(ann, admin_user, leave):
    links = []
    for maker in (ann, admin_user):
        thread = create_thread(ann).thread_id
        set_member(thread, ann, "admin", Role.OWNER)
        links.append(create_link(thread, maker))
    (invitation := Invitation(note="A friend", created_by=ann)).issue()
    leave(ann)
    assert [is_up(link) for link in links] == [False, True]
    assert Invitation.find(invitation.key) is None


def test_a_link_from_before_the_upgrade_counts_as_its_owners(ann):
    Link.objects.create(thread=create_thread(ann).thread)
    import_module("threads.migrations.0017_link_made_by").credit_owners(apps, None)
    assert Link.objects.get().made_by == ann
