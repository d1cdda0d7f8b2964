"""Reads and writes rows without the ORM, which takes longer to build a query than the database to run it.

Use it only for what every visit or every job does.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, Model, QuerySet
from django.db.models.base import ModelState

_M = TypeVar("_M", bound=Model)


class _Query:
    """The SQL of a `values_list` query, and how to convert the values that it gives."""

    def __init__(self, query: QuerySet[Any, Any]) -> None:
        compiler = query.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.values = compiler.as_sql()
        self._converters = compiler.get_converters([column for column, *_ in compiler.select])

    def run(self, sql: str, values: Sequence[Any]) -> list[list[Any]]:
        database = connections[DEFAULT_DB_ALIAS]
        rows = list(map(list, fetch(sql, values)))
        for index, (converters, column) in self._converters.items():
            for convert in converters:
                for row in rows:
                    row[index] = convert(row[index], column, database)
        return rows


class _Argument(Expression):
    """Stands in a query for a number that is given when it runs."""

    def __init__(self, index: int) -> None:
        super().__init__(BigIntegerField())
        self.index = index

    def as_sql(self, *_: object) -> tuple[str, list[Any]]:  # type: ignore[override]
        return "%s", [self]


def built_once(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[list[Any]]]:
    """Decorates a function that makes a `values_list` query, so that it gives the rows instead.

    The function is called only once, with stand-ins for its arguments. These must be whole numbers, which it
    only puts into filters. It must not read anything else that changes, such as the time.
    """
    built = cache(lambda count: _Query(build(*map(_Argument, range(count)))))

    def run(*numbers: int) -> list[list[Any]]:
        query = built(len(numbers))
        values = [numbers[each.index] if isinstance(each, _Argument) else each for each in query.values]
        return query.run(query.sql, values)

    return run


@cache
def _whole_rows(table: type[Model]) -> tuple[_Query, str, list[str]]:
    """The SQL is shorter than the ORM's, which matters because each run scans it for placeholders."""
    fields = table._meta.concrete_fields
    names, columns = [field.attname for field in fields], ", ".join(f'"{field.column}"' for field in fields)
    query = _Query(table._base_manager.order_by().values_list(*names))
    return query, f"SELECT {columns} FROM {table._meta.db_table}", names


def row_where(table: type[_M], condition: str, *values: Any) -> _M | None:
    """`condition` is SQL that at most one row meets, with a %s for each of `values`."""
    query, select, names = _whole_rows(table)
    rows = query.run(f"{select} WHERE {condition}", values)
    if not rows:
        return None
    row = table.__new__(table)  # as unpickling does; the constructor takes as long as the query
    vars(row).update(zip(names, rows[0], strict=True), _state=ModelState())
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def row_with_id(table: type[_M], pk: int | None) -> _M:
    """For an id that a foreign key holds, so that the row exists."""
    row = row_where(table, "id = %s", pk)
    assert row is not None
    return row


def has_row(table: type[Model], condition: str, *values: Any) -> bool:
    return execute(f"SELECT 1 FROM {table._meta.db_table} WHERE {condition} LIMIT 1", *values) is not None


def insert_row(row: _M) -> _M:
    """Stores a new row, and sets its id."""
    fields = [field.attname for field in row._meta.concrete_fields if not field.primary_key]
    columns, values = _stored(type(row), ((name, getattr(row, name)) for name in fields))
    places = ", ".join(["%s"] * len(values))
    sql = f"INSERT INTO {row._meta.db_table} ({', '.join(columns)}) VALUES ({places}) RETURNING id"
    [row.pk] = execute(sql, *values)
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update_row(table: type[Model], match: Mapping[str, object], **fields: object) -> bool:
    """Sets the fields of the row whose values equal those of `match`. False if there is no such row."""
    columns, values = _stored(table, [*fields.items(), *match.items()])
    terms = [f"{column} = %s" for column in columns]
    changes, condition = ", ".join(terms[: len(fields)]), " AND ".join(terms[len(fields) :])
    sql = f"UPDATE {table._meta.db_table} SET {changes} WHERE {condition} RETURNING 1"
    return execute(sql, *values) is not None


def execute(sql: str, *values: Any) -> Any:
    """Runs a statement that gives at most one row. Returns that row, or None."""
    return next(iter(fetch(sql, values)), None)


def fetch(sql: str, values: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
    """Runs a statement, and returns its rows."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            import psycopg

            # Unlike Django's, this cursor prepares statements. Planning one takes longer than running it.
            cursor.cursor = psycopg.Cursor(database.connection)
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


def _stored(table: type[Model], fields: Iterable[tuple[str, object]]) -> tuple[list[str], list[object]]:
    """The fields' columns, and their values as the database takes them."""
    database, columns, values = connections[DEFAULT_DB_ALIAS], [], []
    for name, value in fields:
        field: Any = table._meta.get_field(name)
        columns.append(f'"{field.column}"')
        values.append(field.get_db_prep_save(value, database))
    return columns, values
