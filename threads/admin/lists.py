"""Lists that cost the same however large their table is."""

from functools import cached_property
from typing import Any, ClassVar, TypeVar

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

MOST_ROWS = 10_000

M = TypeVar("M", bound=Model)


class BoundedPaginator(Paginator[Any]):
    object_list: QuerySet[Any]

    @cached_property
    def count(self) -> int:
        return self.object_list.order_by().values("pk")[:MOST_ROWS].count()


class LongListAdmin(admin.ModelAdmin[M]):
    """Counts no further than `MOST_ROWS`. Name in `sortable_by` only columns that have an index."""

    paginator = BoundedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by: ClassVar[Any] = ()

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        response = super().changelist_view(request, extra_context)
        context = getattr(response, "context_data", None) or {}
        if "cl" in context and context["cl"].result_count >= MOST_ROWS:
            context["subtitle"] = _("Only the first %d are counted. Search or filter for others.") % MOST_ROWS
        return response
