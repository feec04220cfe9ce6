from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from threads.actions.summaries import delete_summary
from threads.models import Summary


@admin.register(Summary)
class SummaryAdmin(admin.ModelAdmin[Summary]):
    """Summaries are read and deleted here. A deleted one is made again when someone next asks."""

    list_display = ["beginning", "thread", "model", "created_at"]
    list_filter = ["model", "created_at"]
    list_select_related = ["thread"]
    search_fields = ["text", "thread__title"]
    ordering = ["-created_at"]
    fields = ["thread", "text", "through", "model", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Summary]:
        return super().get_queryset(request).filter(thread__deleted_at=None)

    @admin.display(description=_("text"))
    def beginning(self, summary: Summary) -> str:
        return Truncator(summary.text).chars(100)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Summary | None = None) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: Summary) -> None:
        delete_summary(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Summary]) -> None:
        for summary in queryset:
            delete_summary(summary)
