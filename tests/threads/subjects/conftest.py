import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.db.models.signals import post_delete

from threads.subjects import deleting

ROLES = {}


def role_in(obj, user):
    if isinstance(role := ROLES.get(user.username), Exception):
        raise role
    return role


def forget_watched_models():
    """As a process does that has never met a subject."""
    deleting.watch.cache_clear()
    for model in apps.get_models():
        post_delete.disconnect(deleting._delete_threads_about, sender=model)


@pytest.fixture
def ticket(db):
    yield Group.objects.create(name="Printer on fire")
    forget_watched_models()


@pytest.fixture
def roles(settings):
    """The host's rule, by username."""
    settings.AGENTSITE_SUBJECT_ROLE = f"{__name__}.role_in"
    yield ROLES
    ROLES.clear()
