"""Queries whose SQL is composed once.

Composing a query costs the ORM several times what running it costs SQLite, and every turn runs the same few
dozen while it holds a lock. So does every tab that comes back after a restart, and the tick, which asks
for work that is seldom there. Anywhere else, use a plain queryset.
"""

from collections.abc import Callable, Hashable, Sequence
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, QuerySet
from django.db.models.query import FlatValuesListIterable, ModelIterable, get_related_populators

T = TypeVar("T")

VARIANTS = 32


class Prepared(Generic[T]):
    """Wraps a function that filters by its positional arguments. It is called once, with placeholders.

    The values are UUIDs, numbers, dates, times or text, and `None` matches nothing. Keyword arguments, such
    as a limit, reach the function as they are, and each set of them has SQL of its own. The queryset gives a
    `values_list`, or instances without annotations or prefetching.
    """

    def __init__(self, compose: Callable[..., "QuerySet[Any, T]"]) -> None:
        self._compose = compose
        self._statement = lru_cache(VARIANTS)(self._composed)

    def __call__(self, *values: object, **variant: Hashable) -> list[T]:
        connection, statement = connections[DEFAULT_DB_ALIAS], self._statement(len(values), **variant)
        values = tuple(_adapted(value, connection) for value in values)
        parameters: list[Any] = [
            values[p.index] if isinstance(p, _Placeholder) else p for p in statement.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(statement.sql, parameters)
            rows = cursor.fetchall()
        return [
            statement.build(row) for row in statement.compiler.apply_converters(rows, statement.converters)
        ]

    def first(self, *values: object) -> T | None:
        return next(iter(self(*values)), None)

    def _composed(self, count: int, **variant: Hashable) -> "_Statement":
        return _Statement(self._compose(*map(_Placeholder, range(count)), **variant))


def _adapted(value: object, connection: BaseDatabaseWrapper) -> object:
    if isinstance(value, UUID) and not connection.features.has_native_uuid_field:
        return value.hex
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value


class _Placeholder(Expression):
    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Statement:
    def __init__(self, queryset: "QuerySet[Any, Any]") -> None:
        self.compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        columns = [column for column, _sql, _alias in self.compiler.select]
        self.converters = self.compiler.get_converters(columns)
        self.build: Callable[[Sequence[Any]], Any]
        if queryset._iterable_class is ModelIterable:
            self.build = _instance_builder(self.compiler)
        else:
            self.build = itemgetter(0) if queryset._iterable_class is FlatValuesListIterable else tuple


def _instance_builder(compiler: Any) -> Callable[[Sequence[Any]], Any]:
    model, own = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[index][0].target.attname for index in own]
    related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]  # The stubs are for Django 6.

    def build(row: Sequence[Any]) -> Any:
        instance = model.from_db(DEFAULT_DB_ALIAS, names, row[own[0] : own[-1] + 1])
        for populator in related:
            populator.populate(row, instance)
        return instance

    return build
