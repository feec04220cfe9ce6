"""The turns that sleep. Staff wake or stop them here, but read none."""

from contextlib import suppress

from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.actions import sleeping
from threads.actions.access import SITE
from threads.admin.lists import LongListAdmin
from threads.models import SleepingThread, Thread, Turn
from threads.refusals import NotFound, Refusal
from threads.users import username_at


@admin.register(SleepingThread)
class SleepingAdmin(LongListAdmin[Thread]):
    list_display = ["__str__", "person", "turn_agent", "wakes_at"]
    list_display_links = None
    search_fields = ["title", username_at("members__user")]
    ordering = ["wakes_at"]
    fields = ["title", "person", "turn_agent", "wakes_at"]
    readonly_fields = ["title", "person", "turn_agent", "wakes_at"]
    actions = ["wake", "stop"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Thread]:
        turn = Turn.objects.filter(thread=OuterRef("id"), status=Turn.Status.WAITING)
        return (
            SleepingThread.objects.filter(wakes_at__isnull=False)
            .annotate(
                runs_as=Subquery(turn.values(username_at("user"))), runs_with=Subquery(turn.values("agent"))
            )
            .order_by("wakes_at")
        )

    @admin.display(description=_("runs as"))
    def person(self, thread: Thread) -> str | None:
        return getattr(thread, "runs_as", None)

    @admin.display(description=_("agent"))
    def turn_agent(self, thread: Thread) -> str | None:
        return getattr(thread, "runs_with", None)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        return request.user.has_perm("threads.view_thread") or self.has_end_permission(request)

    def has_end_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("threads.change_thread")

    @admin.action(description=_("Wake selected threads now"), permissions=["end"])
    def wake(self, request: HttpRequest, queryset: QuerySet[Thread]) -> None:
        woken = 0
        for thread in queryset:
            try:
                sleeping.wake(thread.id, SITE)
            except Refusal as refusal:
                self.message_user(request, f"{thread}: {refusal.detail}", messages.ERROR)
            else:
                self.log_change(request, thread, "Woke its turn.")
                woken += 1
        self.message_user(request, _("Threads woken: %d.") % woken)

    @admin.action(description=_("Stop the turns of selected threads"), permissions=["end"])
    def stop(self, request: HttpRequest, queryset: QuerySet[Thread]) -> None:
        stopped = 0
        for thread in queryset:
            with suppress(NotFound):
                if sleeping.stop(thread.id, SITE):
                    self.log_change(request, thread, "Stopped its sleeping turn.")
                    stopped += 1
        self.message_user(request, _("Turns stopped: %d.") % stopped)
