from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from threads.admin.lists import LongListAdmin
from threads.admin.read_log import with_id
from threads.inbox.models import ApprovalRecord


@admin.register(ApprovalRecord)
class ApprovalAdmin(LongListAdmin[ApprovalRecord]):
    list_display = ["asked_at", "asked_by", "tool", "group_name", "decision", "decided_by", "run"]
    list_filter = ["decision", "run", "asked_at"]
    search_fields = ["asked_by"]
    search_help_text = _("The whole name of a person, a tool or a group, or a thread’s id.")
    ordering = ["-id"]
    fields = [
        *["asked_at", "asked_by", "thread_id", "agent", "tool", "exact_arguments", "group_name"],
        *["decision", "decided_by", "decided_at", "run", "ran_at"],
    ]

    @admin.display(description=_("arguments"))
    def exact_arguments(self, record: ApprovalRecord) -> str:
        return format_html("<pre>{}</pre>", record.arguments)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[ApprovalRecord], search_term: str
    ) -> tuple[QuerySet[ApprovalRecord], bool]:
        if term := search_term.strip():
            named = Q(asked_by=term) | Q(decided_by=term) | Q(tool=term) | Q(group_name=term)
            queryset = queryset.filter(named | with_id("thread_id", term))
        return queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: ApprovalRecord | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: ApprovalRecord | None = None) -> bool:
        return False
