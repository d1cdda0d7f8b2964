"""Turns an organiser's Markdown into safe HTML."""

from functools import lru_cache

from markupsafe import Markup

from judge.reports.statements.markdown import markdown_to_html
from judge.reports.statements.sanitise import sanitise


@lru_cache(maxsize=128)
def description_html(source: str) -> Markup:
    return Markup(sanitise(markdown_to_html(source), lambda _name: None))
