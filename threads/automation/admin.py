"""Staff see, pause and delete everyone's schedules and triggers. Their prompts are for their owners alone."""

from typing import Any, cast

from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.automation.actions import pause_for_staff
from threads.automation.models import Run, Schedule, Trigger
from threads.users import username_at

SHARED_FIELDS = ["name", "owner", "agent", "model", "thread", "project", "paused", "failures", "created_at"]


class AutomationAdmin(admin.ModelAdmin[Any]):
    list_filter = ["paused"]
    list_select_related = ["owner"]
    ordering = ["-id"]
    search_fields = ["name", username_at("owner")]
    actions = ["pause"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        runs = Run.objects.filter(**{str(self.opts.model_name): OuterRef("id")}).order_by("-id")
        rows = super().get_queryset(request)
        return cast(QuerySet[Any], rows.annotate(last_status=Subquery(runs.values("status")[:1])))

    @admin.display(description=_("last run"), ordering="last_status")
    def last_run(self, automation: Any) -> str | None:
        return str(Run.Status(automation.last_status).label) if automation.last_status else None

    @admin.action(description=_("Pause selected %(verbose_name_plural)s"), permissions=["pause"])
    def pause(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        self.message_user(request, _("Paused: %d. Their owners were told.") % pause_for_staff(queryset))

    def has_pause_permission(self, request: HttpRequest) -> bool:
        return super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Schedule)
class ScheduleAdmin(AutomationAdmin):
    list_display = ["__str__", "owner", "cron", "timezone", "next_at", "last_run", "failures", "paused"]
    fields = (*SHARED_FIELDS, "at", "cron", "timezone", "next_at", "last_run")


@admin.register(Trigger)
class TriggerAdmin(AutomationAdmin):
    list_display = ["__str__", "owner", "key", "last_run", "failures", "paused"]
    fields = (*SHARED_FIELDS, "key", "last_run")
