"""Reading other people's threads: the permission that it takes, and the log that it leaves."""

from typing import Any, ClassVar, TypeVar, cast
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from threads.actions.read_log import log_reads, log_search
from threads.admin.lists import LongListAdmin
from threads.models import Member, Rating, Reading, Summary
from threads.models.read_log import READ_OTHERS

M = TypeVar("M", bound=Rating | Summary)


def reader_of(request: HttpRequest) -> AbstractBaseUser:
    return cast(AbstractBaseUser, request.user)


def admit(request: HttpRequest, kind: Reading.Kind, thread_id: UUID) -> bool:
    """Whether this thread's words may be shown. If they may, the read is in the log by now."""
    reader = reader_of(request)
    if request.user.has_perm(READ_OTHERS):
        log_reads(reader, kind, [thread_id])
        return True
    return Member.objects.filter(thread_id=thread_id, user_id=reader.pk).exists()


def with_id(field: str, text: str) -> Q:
    """Matches nothing unless the text is a UUID."""
    try:
        return Q(**{field: UUID(text)})
    except ValueError:
        return Q(pk__in=[])


class ExcerptAdmin(LongListAdmin[M]):
    """For rows that quote a thread, both in the list and on their own page."""

    kind: ClassVar[Reading.Kind]

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return super().get_queryset(request).exclude(thread__deleted_at__isnull=False)

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return request.user.has_perm(READ_OTHERS) and super().has_view_permission(request, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        if changelist.query:
            log_search(reader_of(request), changelist.query)
        log_reads(reader_of(request), self.kind, [row.thread_id for row in changelist.result_list])
        return changelist

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        log_reads(reader_of(request), self.kind, [context["original"].thread_id])
        return super().render_change_form(request, context, *args, **kwargs)


@admin.register(Reading)
class ReadingAdmin(LongListAdmin[Reading]):
    list_display = ["read_at", "username", "kind", "thread_id", "words"]
    list_display_links = None
    list_filter = ["kind", "read_at"]
    search_fields = ["username"]
    search_help_text = _("A reader’s whole username, or a thread’s id.")
    ordering = ["-read_at"]
    fields = ["read_at", "username", "kind", "thread_id", "words"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Reading], search_term: str
    ) -> tuple[QuerySet[Reading], bool]:
        if term := search_term.strip():
            queryset = queryset.filter(Q(username=term) | with_id("thread_id", term))
        return queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Reading | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Reading | None = None) -> bool:
        return False
