"""Delete pages that also tell of what no foreign key leads to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.functional import Promise

MOST_NAMES = 100

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Consequence:
    sentence: str | Promise
    count: int
    names: list[str]

    @classmethod
    def of(cls, sentence: str | Promise, rows: QuerySet[Any], *, named: bool = True) -> "Consequence":
        rows = rows.distinct()
        return cls(sentence, rows.count(), list(map(str, rows[:MOST_NAMES])) if named else [])

    @property
    def unnamed(self) -> int:
        return self.count - len(self.names)


class ConsequencesAdmin(admin.ModelAdmin[M]):
    delete_confirmation_template = "admin/consequences/of_one.html"
    delete_selected_confirmation_template = "admin/consequences/of_selected.html"

    def consequences(self, request: HttpRequest, doomed: list[M]) -> Iterator[Consequence]:
        raise NotImplementedError

    def obstacles(self, doomed: list[M]) -> Iterable[str]:
        """Any of these stops the deletion."""
        return ()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *found, protected = super().get_deleted_objects(objs, request)
        return *found, [*protected, *self.obstacles(list(objs))]

    def render_delete_form(self, request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
        context["consequences"] = self._that_apply(request, [context["object"]])
        return super().render_delete_form(request, context)

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        response = super().response_action(request, *args, **kwargs)
        context = getattr(response, "context_data", {})
        if "deletable_objects" in context:
            context["consequences"] = self._that_apply(request, list(context["queryset"]))
        return response

    def _that_apply(self, request: HttpRequest, doomed: list[M]) -> list[Consequence]:
        return [each for each in self.consequences(request, doomed) if each.count]


def may_see(request: HttpRequest, model: type[Model]) -> bool:
    return admin.site.get_model_admin(model).has_view_permission(request)
