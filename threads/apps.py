from contextlib import suppress
from typing import Any

import django_stubs_ext
from django.apps import AppConfig
from django.apps import apps as global_apps
from django.apps.registry import Apps
from django.core import checks
from django.db.models.signals import post_migrate, pre_delete
from django.utils.translation import gettext_lazy as _

from threads import features

# Our classes subscript Django's, as in `ModelAdmin[Thread]`. This only adds `__class_getitem__` to those.
django_stubs_ext.monkeypatch()


class ThreadsConfig(AppConfig):
    name = "threads"
    verbose_name = _("Threads")
    default_auto_field = "django.db.models.BigAutoField"

    def import_models(self) -> None:
        super().import_models()
        features.load("models")

    def ready(self) -> None:
        from threads.actions.departures import leave_all_threads
        from threads.actions.sleeping import stop_those_of
        from threads.checks import check_project
        from threads.signals import users_deactivated
        from threads.users import user_classes

        checks.register(check_project, "threads")
        features.load("hooks")
        for model in user_classes():
            pre_delete.connect(leave_all_threads, sender=model)
        users_deactivated.connect(stop_those_of)
        post_migrate.connect(_ensure_default_agent, sender=self)


def _ensure_default_agent(using: str, apps: Apps = global_apps, **signal: Any) -> None:
    # A migration backwards may have taken the table.
    with suppress(LookupError):
        agents = apps.get_model("threads", "Agent").objects.using(using)
        agents.get_or_create(name="default", defaults={"title": "Assistant"})
