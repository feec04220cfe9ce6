"""Threads in the admin. Renaming and deleting go through the actions, so open tabs hear of both."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from threads.actions.access import SITE
from threads.actions.threads import delete_thread, rename_thread
from threads.admin.sessions import live_sessions
from threads.log.finding import find_ids
from threads.log.pages import read_page
from threads.models import Message, Thread
from threads.refusals import NotFound
from threads.transfer.exports import WRITERS, download


class RenameForm(forms.ModelForm[Thread]):
    def clean_title(self) -> str:
        title: str = self.cleaned_data["title"]
        if not title and self.instance.title:
            raise forms.ValidationError(_("A title can be changed, but not removed."))
        return title


@admin.register(Thread)
class ThreadAdmin(admin.ModelAdmin[Thread]):
    list_display = ["name", "people", "status", "length", "active_at"]
    list_filter = ["status", "agent", "active_at", "created_at"]
    search_fields = ["title", "preview", "members__user__username", "id"]
    search_help_text = _("Searches titles, messages, members’ usernames and ids.")
    ordering = ["-created_at"]

    form = RenameForm
    fields = ["title", "people", "status", ("agent", "project", "parent"), ("created_at", "active_at")]
    readonly_fields = ["people", "status", "agent", "project", "parent", "created_at", "active_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Thread]:
        # A subquery is counted for the rows on the page only; a join would count every thread's messages.
        count = Func("id", function="COUNT", output_field=IntegerField())
        length = Subquery(Message.objects.filter(thread=OuterRef("id")).values(count=count))
        threads = super().get_queryset(request).filter(deleted_at=None)
        return threads.annotate(length=length).prefetch_related("members__user")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Thread], search_term: str
    ) -> tuple[QuerySet[Thread], bool]:
        if not search_term.strip():
            return queryset, False
        by_field, _duplicates = super().get_search_results(request, Thread.objects.all(), search_term)
        by_text = find_ids(Thread.objects.all(), search_term)
        return queryset.filter(Q(id__in=by_field.values("id")) | Q(id__in=by_text)), False

    @admin.display(description=_("title"), ordering="title")
    def name(self, thread: Thread) -> str:
        return str(thread)

    @admin.display(description=_("members"))
    def people(self, thread: Thread) -> str:
        return ", ".join(map(str, thread.members.all()))

    @admin.display(description=_("messages"), ordering="length")
    def length(self, thread: Any) -> int:
        return int(thread.length)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        try:
            before = int(request.GET["before"])
        except (KeyError, ValueError):
            before = None
        context |= {"page": read_page(context["original"], before), "is_latest": before is None}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Thread, form: RenameForm, change: bool) -> None:
        if form.has_changed() and obj.title:
            with suppress(NotFound):
                rename_thread(obj.id, SITE, obj.title)

    def get_deleted_objects(
        self, objs: Iterable[Thread], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Names the threads alone. Django would load and list every message and event."""
        names = [str(thread) for thread in objs]
        return names, {str(self.opts.verbose_name_plural): len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Thread) -> None:
        with suppress(NotFound):
            delete_thread(obj.id, SITE)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Thread]) -> None:
        for thread in queryset:
            self.delete_model(request, thread)

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("sessions/", guarded(self.sessions_view), name="threads_thread_sessions"),
            path(
                "<uuid:thread_id>/export.<extension>", guarded(self.export_view), name="threads_thread_export"
            ),
            *super().get_urls(),
        ]

    def sessions_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return live_sessions(request, self.admin_site)

    def export_view(self, request: HttpRequest, thread_id: UUID, extension: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if extension in WRITERS:
            with suppress(NotFound):
                return download(thread_id, extension)
        raise Http404
