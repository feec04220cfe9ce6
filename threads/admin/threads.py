"""Threads in the admin. Renaming and deleting go through the actions, so open tabs hear of both."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import quote
from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import NoReverseMatch, URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from threads.actions.access import SITE
from threads.actions.prompts import cancel
from threads.actions.read_log import log_search
from threads.actions.threads import delete_thread, rename_thread
from threads.admin.lists import LongListAdmin
from threads.admin.people import people_of, with_people
from threads.admin.read_log import admit, reader_of, with_id
from threads.admin.sessions import live_sessions
from threads.log.pages import read_page
from threads.log.searching import find_ids, find_ids_by_title
from threads.models import Agent, Member, Message, Reading, Thread
from threads.models.read_log import READ_OTHERS
from threads.refusals import NotFound
from threads.users import username_at


class RenameForm(forms.ModelForm[Thread]):
    def clean_title(self) -> str:
        title: str = self.cleaned_data["title"]
        if not title and self.instance.title:
            raise forms.ValidationError(_("A title can be changed, but not removed."))
        return title


class AgentFilter(admin.SimpleListFilter):
    """Django's own filter would read every thread to find its choices."""

    title = _("agent")
    parameter_name = "agent"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Agent.objects.of_staff().values_list("name", "title"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Thread]) -> QuerySet[Thread]:
        return queryset.filter(agent=self.value()) if self.value() else queryset


@admin.register(Thread)
class ThreadAdmin(LongListAdmin[Thread]):
    list_display = ["name", "people", "status", "length", "active_at"]
    list_filter = ["status", AgentFilter, "active_at", "created_at"]
    search_fields = ["title"]
    search_help_text = _("Searches titles, members’ usernames and ids, and messages if you may read them.")
    sortable_by = ["active_at"]
    ordering = ["-created_at"]

    form = RenameForm
    fields = [
        "title",
        "people",
        "status",
        ("agent", "model", "project", "parent"),
        ("created_at", "active_at"),
    ]
    readonly_fields = [
        "people",
        "status",
        "about",
        "agent",
        "model",
        "project",
        "parent",
        "created_at",
        "active_at",
    ]

    def get_fields(self, request: HttpRequest, obj: Thread | None = None) -> Any:
        fields = list(super().get_fields(request, obj))
        return [fields[0], "about", *fields[1:]] if hasattr(obj, "subject") else fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[Thread]:
        # One step into an index for each row, where a count would visit every message.
        last = Message.objects.filter(thread=OuterRef("id")).branch().reverse().values("position")[:1]
        # `deleted_at=None` would let SQLite start from that index, and sort every thread.
        threads = super().get_queryset(request).exclude(deleted_at__isnull=False)
        return with_people(threads.annotate(length=Coalesce(Subquery(last), -1) + 1))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Thread], search_term: str
    ) -> tuple[QuerySet[Thread], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        people = get_user_model()._default_manager.filter(Q((username_at() + "__icontains", term)))
        by_member = Member.objects.filter(user__in=people).values("thread_id")
        found = Q(id__in=find_ids_by_title(term)) | Q(id__in=by_member) | with_id("id", term)
        if request.user.has_perm(READ_OTHERS):
            log_search(reader_of(request), term)
            found |= Q(id__in=find_ids(term))
        return queryset.filter(found), False

    @admin.display(description=_("title"))
    def name(self, thread: Thread) -> str:
        return str(thread)

    @admin.display(description=_("members"))
    def people(self, thread: Thread) -> str:
        return people_of(thread)

    @admin.display(description=_("about"))
    def about(self, thread: Thread) -> str:
        subject = thread.subject
        page = f"{self.admin_site.name}:{subject.kind.app_label}_{subject.kind.model}_change"
        with suppress(NoReverseMatch):
            return format_html('<a href="{}">{}</a>', reverse(page, args=[quote(subject.key)]), subject)
        return str(subject)

    @admin.display(description=_("messages"))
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
        thread = context["original"]
        if admit(request, Reading.Kind.TRANSCRIPT, thread.id):
            context |= {"may_read": True, "page": read_page(thread, before), "is_latest": before is None}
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
                "<uuid:thread_id>/stop/<uuid:turn_id>/", guarded(self.stop_view), name="threads_thread_stop"
            ),
            path(
                "<uuid:thread_id>/files/<uuid:file_id>/", guarded(self.file_view), name="threads_thread_file"
            ),
            *super().get_urls(),
        ]

    def sessions_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return live_sessions(request, self.admin_site, may_stop=self.has_change_permission(request))

    @method_decorator(require_POST)
    def stop_view(self, request: HttpRequest, thread_id: UUID, turn_id: UUID) -> HttpResponse:
        """Names the turn, so that a stale page can't stop a later one."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        with suppress(NotFound):
            cancel(thread_id, SITE, str(turn_id))
            self.log_change(request, Thread.objects.get(id=thread_id), f"Stop, for turn {turn_id}.")
        self.message_user(request, _("The turn has ended."))
        return redirect("admin:threads_thread_sessions")

    def file_view(self, request: HttpRequest, thread_id: UUID, file_id: UUID) -> HttpResponse:
        """Always a download, so that nothing a user sent runs in the admin's origin."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        thread = get_object_or_404(Thread.objects.existing(), id=thread_id)
        if not admit(request, Reading.Kind.EXPORT, thread.id):
            raise PermissionDenied
        attachment = get_object_or_404(thread.attachments, id=file_id)
        try:
            with attachment.file.open() as file:
                response = HttpResponse(file.read(), content_type="application/octet-stream")
        except FileNotFoundError:
            raise Http404 from None
        response["Content-Disposition"] = content_disposition_header(True, attachment.name) or "attachment"
        return response
