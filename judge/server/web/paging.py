"""Cuts a long list into pages, which `?page=N` chooses. The macro `pager` links to their neighbours."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from django.db.models import QuerySet

from judge.server.web.pages import Visit

T = TypeVar("T")


class Links(NamedTuple):
    """All that `pager` needs of a Paging."""

    earlier: str
    later: str


class Paging:
    """It reads one row more than a page holds, and so needs no count."""

    def __init__(self, visit: Visit, size: int, *, last: int = 1 << 20) -> None:
        self._request = visit.request
        self._has_more = False
        self.size = size
        self.number = min(visit.number("page") or 1, last)
        self.skipped = (self.number - 1) * size

    def cut(self, rows: QuerySet[Any, T]) -> list[T]:
        return self.trim(rows[self.skipped : self.skipped + self.size + 1])

    def trim(self, onwards: Iterable[T]) -> list[T]:
        """For rows that already start at this page."""
        rows = list(onwards)
        self._has_more = len(rows) > self.size
        return rows[: self.size]

    @property
    def earlier(self) -> str:
        return self._address(self.number - 1) if self.number > 1 else ""

    @property
    def later(self) -> str:
        return self._address(self.number + 1) if self._has_more else ""

    def _address(self, number: int) -> str:
        kept = {name: values for name, values in self._request.GET.lists() if name != "live"}
        return f"{self._request.path}?{urlencode(kept | {'page': [str(number)]}, doseq=True)}"
