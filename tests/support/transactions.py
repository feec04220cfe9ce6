"""Counts what each transaction does. The test's own transaction must be the only one around them."""

from contextlib import contextmanager

from django.db import connection


@contextmanager
def transactions():
    """A list that gets, for each transaction, its statements with their parameters."""
    seen, depth = [], len(connection.atomic_blocks)
    current = None

    def record(execute, sql, parameters, many, context):
        nonlocal current
        if len(connection.atomic_blocks) > depth:
            if current is not (block := connection.atomic_blocks[depth]):
                current = block
                seen.append([])
            seen[-1].append((sql, parameters))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(record):
        yield seen


def most_statements(seen):
    return max(map(len, seen))


def most_bytes(seen, table):
    """The most that one transaction wrote to a table."""
    return max(
        sum(
            len(str(value).encode())
            for sql, values in statements
            if sql.startswith(("INSERT", "UPDATE")) and table in sql
            for value in values
        )
        for statements in seen
    )
