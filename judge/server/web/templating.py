"""The site's Jinja2 environment, which adds to that of the reports."""

from collections.abc import Hashable, MutableMapping
from datetime import timedelta
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from judge.reports import environment as reports
from judge.server import text
from judge.server.models import Contest, Task
from judge.server.web.assets import asset_url


@lru_cache(maxsize=8192)
def _path(name: str, *args: object) -> str:
    """Cached, since Django's `reverse` would be most of the cost of rendering a list."""
    return reverse(name, args=args)


def url(name: str, /, *args: object, **query: object) -> str:
    """The address of a named route. Empty values are left out of the query.

    For a page of a contest, give the Contest first. For a page of a problem, give its Task.
    """
    match args:
        case (Task(contest=Contest(is_archive=True)) as task, *rest) if not name.startswith("organise"):
            name, args = f"archive-{name}", (task.name, *rest)
        case (Task() as task, *rest):
            args = (task.contest.slug, task.name, *rest)
        case (Contest(is_archive=True),) if name == "contest":
            name, args = "archive", ()
        case (Contest() as contest, *rest):
            args = (contest.slug, *rest)
    given = {key: value for key, value in query.items() if value}
    return _path(name, *args) + (f"?{urlencode(given)}" if given else "")


def problem_title(task: Task) -> str:
    return f"{task.mark}. {task.version.title(text.language())}"


def span(length: timedelta) -> str:
    """As h:mm:ss."""
    minutes, seconds = divmod(int(length.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


class _Environment(Environment):
    def make_globals(self, own: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """A plain dictionary. Jinja's own ChainMap is slow to copy, which every page and import does."""
        return {**self.globals, **(own or {})}


@cache
def environment() -> Environment:
    loader = FileSystemLoader([Path(__file__).with_name("templates"), reports.TEMPLATES])
    made = _Environment(loader=loader, undefined=StrictUndefined, auto_reload=False)
    reports.install(made, text.language)
    made.globals.update(url=url, asset_url=asset_url, frame=_frame, problem_title=problem_title)
    made.filters.update(span=span, fraction=Fraction)
    return made


def _frame(macro: str, *args: Hashable) -> Markup:
    """Calls a macro of `parts/frame.html`, or gives what it drew for these arguments before."""
    return _drawn_frame(text.language(), macro, *args)


@lru_cache(maxsize=8192)
def _drawn_frame(_language: str, macro: str, *args: Hashable) -> Markup:
    return Markup(getattr(macros("parts/frame.html"), macro)(*args))


def macros(template: str) -> Any:
    """For calling a template's macros from Python."""
    return environment().get_template(template).module
