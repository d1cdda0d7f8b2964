"""Reads one row without the ORM, which takes longer to build a query than the database takes to run it.

Use it only for reads that every visit or every job makes.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model
from django.db.models.expressions import Col

_M = TypeVar("_M", bound=Model)


class _Layout:
    """A table's columns, and how to convert their values. The ORM works these out for every query."""

    def __init__(self, table: type[Model]) -> None:
        fields, quote = table._meta.concrete_fields, connection.ops.quote_name
        self.names = [field.attname for field in fields]
        columns = ", ".join(quote(str(field.column)) for field in fields)
        self.select = f"SELECT {columns} FROM {quote(table._meta.db_table)}"
        self.conversions: list[tuple[int, Callable[..., Any], Col]] = [
            (index, convert, column)
            for index, column in enumerate(field.cached_col for field in fields)
            for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection))
        ]


_layout_of = cache(_Layout)


def row_where(table: type[_M], condition: str, *values: Any) -> _M | None:
    """`condition` is SQL that at most one row meets, with a %s for each of `values`."""
    layout = _layout_of(table)
    with connection.cursor() as cursor:
        cursor.execute(f"{layout.select} WHERE {condition}", values)
        row = cursor.fetchone()
    if row is None:
        return None
    row = list(row)
    for index, convert, column in layout.conversions:
        row[index] = convert(row[index], column, connection)
    return table.from_db(connection.alias, layout.names, row)


def row_with_id(table: type[_M], pk: int | None) -> _M:
    """For an id that a foreign key holds, so that the row exists."""
    row = row_where(table, "id = %s", pk)
    assert row is not None
    return row


def has_row(table: type[Model], condition: str, *values: Any) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {table._meta.db_table} WHERE {condition} LIMIT 1", values)
        return cursor.fetchone() is not None
