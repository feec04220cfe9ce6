from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import pre_delete
from django.utils.translation import gettext_lazy as _


class ThreadsConfig(AppConfig):
    name = "threads"
    verbose_name = _("Threads")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from threads.actions.members import leave_all_threads

        pre_delete.connect(leave_all_threads, sender=settings.AUTH_USER_MODEL)
