"""Everyone's trash. Staff restore a thread for its owners, or delete it for good, but read none here."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from threads.actions.access import SITE
from threads.actions.trash import bring_back, delete_for_good
from threads.admin.lists import LongListAdmin
from threads.admin.people import people_of, with_people
from threads.models import Thread, TrashedThread
from threads.refusals import NotFound
from threads.users import username_at


@admin.register(TrashedThread)
class TrashAdmin(LongListAdmin[Thread]):
    list_display = ["__str__", "people", "trashed_at", "kept_until"]
    list_display_links = None
    search_fields = ["title", username_at("members__user")]
    ordering = ["-deleted_at"]
    fields = ["title", "people", "trashed_at", "kept_until"]
    readonly_fields = ["title", "people", "trashed_at", "kept_until"]
    actions = ["restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Thread]:
        return with_people(TrashedThread.objects.trashed().order_by("-deleted_at"))

    @admin.display(description=_("members"))
    def people(self, thread: Thread) -> str:
        return people_of(thread)

    @admin.display(description=_("kept until"))
    def kept_until(self, thread: Thread) -> datetime | None:
        return thread.deleted_at

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        return False

    def has_view_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        return request.user.has_perm("threads.view_thread") or self.has_restore_permission(request)

    def has_restore_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("threads.change_thread")

    def has_delete_permission(self, request: HttpRequest, obj: Thread | None = None) -> bool:
        return request.user.has_perm("threads.delete_thread")

    @admin.action(description=_("Restore selected threads"), permissions=["restore"])
    def restore(self, request: HttpRequest, queryset: QuerySet[Thread]) -> None:
        restored = 0
        for thread in queryset:
            try:
                bring_back(thread.id, SITE)
            except NotFound:
                self.message_user(request, _("“%s” has been deleted for good.") % thread, messages.ERROR)
            else:
                self.log_change(request, thread, "Restored from the trash.")
                restored += 1
        self.message_user(request, _("Threads restored: %d.") % restored)

    def get_deleted_objects(
        self, objs: Iterable[Thread], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Names the threads alone. Django would load and list every message and event."""
        names = [str(thread) for thread in objs]
        return names, {str(Thread._meta.verbose_name_plural): len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Thread) -> None:
        with suppress(NotFound):
            delete_for_good(obj.id, SITE)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Thread]) -> None:
        for thread in queryset:
            self.delete_model(request, thread)
