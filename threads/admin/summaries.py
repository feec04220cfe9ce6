from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from threads.actions.summaries import delete_summary
from threads.admin.read_log import ExcerptAdmin
from threads.models import Reading, Summary


@admin.register(Summary)
class SummaryAdmin(ExcerptAdmin[Summary]):
    """Summaries are read and deleted here. A deleted one is made again when someone next asks."""

    kind = Reading.Kind.SUMMARY
    list_display = ["beginning", "thread", "model", "created_at"]
    list_filter = ["created_at"]
    list_select_related = ["thread"]
    search_fields = ["text", "thread__title", "model"]
    ordering = ["-id"]
    fields = ["thread", "text", "model", "created_at"]

    @admin.display(description=_("text"))
    def beginning(self, summary: Summary) -> str:
        return Truncator(summary.text).chars(100)

    def delete_model(self, request: HttpRequest, obj: Summary) -> None:
        delete_summary(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Summary]) -> None:
        for summary in queryset:
            delete_summary(summary)
