"""Queries whose SQL is composed once.

Composing a query costs the ORM several times what running it costs SQLite, and every turn runs the same few
dozen while it holds a lock. So does signing a request in. Anywhere else, use a plain queryset.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from inspect import signature
from operator import itemgetter
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Expression, QuerySet
from django.db.models.query import FlatValuesListIterable, ModelIterable

T = TypeVar("T")


class Prepared(Generic[T]):
    """Wraps a function that filters by its arguments. It is called once, with placeholders.

    Its queryset gives whole instances without `select_related`, or a `values_list`. The values are UUIDs,
    numbers, dates, times or text, and `None` matches nothing.
    """

    def __init__(self, compose: Callable[..., "QuerySet[Any, T]"]) -> None:
        self._compose = compose

    def __call__(self, *values: object) -> list[T]:
        connection, statement = connections[DEFAULT_DB_ALIAS], self._statement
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

    @cached_property
    def _statement(self) -> "_Statement":
        count = len(signature(self._compose).parameters)
        return _Statement(self._compose(*map(_Placeholder, range(count))))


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
            names = [column.target.attname for column in columns]
            self.build = lambda row: queryset.model.from_db(DEFAULT_DB_ALIAS, names, row)
        else:
            self.build = itemgetter(0) if queryset._iterable_class is FlatValuesListIterable else tuple
