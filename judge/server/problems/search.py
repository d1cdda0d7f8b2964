"""Finds problems by the words of their titles and statements, through an index that both databases share."""

import re
import unicodedata
from collections.abc import Iterable

from django.db import connection
from django.db.models import Exists, OuterRef, Q

from judge.naming import unaccented
from judge.server.models import SearchTerm

_LONGEST_TERM = 24
_MOST_CHARACTERS = 100_000  # of each text
_MOST_QUERY_TERMS = 12
_RARE = 2000
_SYLLABLES = "\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3"  # kana, Chinese characters and Hangul
_WORD = re.compile(rf"([{_SYLLABLES}]+)|[^\W_{_SYLLABLES}]+")


def index_problem(problem_id: int, texts: Iterable[str]) -> None:
    """Replaces the words by which the problem is found."""
    terms = {term for text in texts for term in _terms(text[:_MOST_CHARACTERS], is_query=False)}
    SearchTerm.objects.filter(problem=problem_id).delete()
    SearchTerm.objects.bulk_create(SearchTerm(problem_id=problem_id, term=term) for term in sorted(terms))


def is_indexed(lookup: str) -> Exists:
    return Exists(SearchTerm.objects.filter(problem=OuterRef(lookup)))


def matching(query: str, lookup: str = "pk") -> Q:
    """A filter for the problems that have a word beginning with each of the query's words.

    `lookup` leads to the problem's id. Apply the filter to what the visitor may see.
    """
    terms = list(dict.fromkeys(_terms(query, is_query=True)))[:_MOST_QUERY_TERMS]
    if query.strip() and not terms:
        return Q(pk__in=[])
    return Q(*(_having(term, lookup) for term in terms))


def number_in(text: str) -> int | None:
    """The problem's number that the text is, written as `12` or `#12`."""
    return int(found[1]) if (found := re.fullmatch(r"#?(\d{1,15})", text.strip())) else None


def _having(term: str, lookup: str) -> Q:
    """A rare word leads to its problems. A common one is checked on each problem until a page is full."""
    uses = SearchTerm.objects.filter(_begins_with(term))
    if uses[_RARE:].exists():
        return Q(Exists(uses.filter(problem=OuterRef(lookup))))
    return Q((f"{lookup}__in", uses.values("problem")))


def _begins_with(term: str) -> Q:
    if connection.vendor == "sqlite":  # its LIKE does not use the index
        return Q(term__gte=term, term__lt=f"{term}\U0010ffff")
    return Q(term__startswith=term)


def _terms(text: str, *, is_query: bool) -> Iterable[str]:
    """Korean joins words without spaces, so there the terms are the pairs of neighbouring syllables."""
    for word in _WORD.finditer(unicodedata.normalize("NFC", unaccented(text))):
        if run := word[1]:
            count = max(1, len(run) - 1) if is_query else len(run)
            yield from (run[start : start + 2] for start in range(count))
        else:
            yield word[0][:_LONGEST_TERM]
