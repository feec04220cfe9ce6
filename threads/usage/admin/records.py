from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.defaultfilters import floatformat
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from threads import times
from threads.admin.lists import LongListAdmin
from threads.usage.admin import charts, csv_export
from threads.usage.models import UsageRecord
from threads.users import username_at

PERIODS = {"1": _("Today"), "7": _("7 days"), "30": _("30 days"), "365": _("A year"), "all": _("All")}


class PeriodFilter(admin.SimpleListFilter):
    """Thirty days unless asked, so that the page never sums the whole table by accident."""

    title, parameter_name = _("period"), "days"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, Any]]:
        return list(PERIODS.items())

    def value(self) -> str:
        return super().value() or "30"

    def choices(self, changelist: ChangeList) -> Iterator[Any]:
        _unfiltered, *periods = super().choices(changelist)
        return iter(periods)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (days := self.value()) not in PERIODS:
            raise IncorrectLookupParameters
        if days == "all":
            return queryset
        return queryset.filter(day__gt=times.today() - timedelta(int(days)))


@admin.register(UsageRecord)
class UsageAdmin(LongListAdmin[UsageRecord]):
    """The charts and the export show what the list's search and filters select."""

    list_display = ["when", "user", "model", "kind", "tokens_in", "tokens_out", "time", "price"]
    list_filter = [PeriodFilter, "kind", "estimated"]
    list_select_related = ["user"]
    list_per_page = 50
    search_fields = [username_at("user"), "model"]
    search_help_text = _("A username or a model.")
    ordering = ["-day", "-id"]

    @admin.display(description=_("time"))
    def when(self, record: UsageRecord) -> str:
        return f"{times.local(record.created_at):%Y-%m-%d %H:%M}"

    @admin.display(description=_("input"))
    def tokens_in(self, record: UsageRecord) -> str:
        return _tokens(record.input_tokens, record.estimated)

    @admin.display(description=_("output"))
    def tokens_out(self, record: UsageRecord) -> str:
        return _tokens(record.output_tokens, record.estimated)

    @admin.display(description=_("cost"))
    def price(self, record: UsageRecord) -> str | None:
        return None if record.cost is None else floatformat(record.cost, "4g")

    @admin.display(description=_("seconds"))
    def time(self, record: UsageRecord) -> float:
        return round(record.seconds, 1)

    def get_urls(self) -> list[URLPattern]:
        export = path("export/", self.admin_site.admin_view(self.export), name="threads_usagerecord_export")
        return [export, *super().get_urls()]

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        response = super().changelist_view(request, {"title": _("Usage"), **(extra_context or {})})
        if isinstance(response, TemplateResponse) and (context := response.context_data) and "cl" in context:
            records = context["cl"].queryset
            days = charts.by_day(records)
            context["total"] = charts.total(records)
            context["days"], context["peak"] = days, max([0, *(day.tokens for day in days)])
            context["users"] = charts.largest(records, username_at("user"))
            context["models"] = charts.largest(records, "model")
        return response

    def export(self, request: HttpRequest) -> StreamingHttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            records = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            raise BadRequest("The list of usage has no such filter.") from None
        disposition = content_disposition_header(True, f"usage-{times.today()}.csv")
        return StreamingHttpResponse(
            csv_export.blocks(records),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": disposition},
        )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: UsageRecord | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: UsageRecord | None = None) -> bool:
        return False


def _tokens(count: int, estimated: bool) -> str:
    return ("≈" if estimated else "") + floatformat(count, "0g")
