"""Tables of the archive's problems, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F

from judge.model import Frozen
from judge.server.access import Visitor
from judge.server.models import Contest, Problem, Task
from judge.server.models.problems import in_language
from judge.server.problems.tags import tag_name
from judge.server.text import language


class Row(Frozen):
    problem: Problem
    title: str
    tags: list[tuple[str, str]]  # each with its name in the reader's language
    is_public: bool  # if not, its counts must not be shown
    open_to_hacks: bool
    is_tried: bool
    is_solved: bool


def public_among(visitor: Visitor, ids: Sequence[int]) -> set[int]:
    """Those of these problems that everyone sees in the archive."""
    return set(Visitor(None, visitor.now).problems().filter(pk__in=ids).values_list("pk", flat=True))


def rows_of(visitor: Visitor, problems: Sequence[Problem]) -> list[Row]:
    """`problems` are ones that the visitor sees."""
    ids = [each.pk for each in problems]
    listed = Task.objects.filter(problem__in=ids).alias(within=F("contest") + 0)  # by the problems' index
    tasks = listed.filter(within=Contest.archive().pk).values_list(
        "problem", "version__titles", "open_to_hacks"
    )
    titles = {pk: by_language for pk, by_language, _ in tasks}
    hackable = {pk for pk, _, is_open in tasks if is_open}
    attempts = dict(visitor.own_attempts().filter(problem__in=ids).values_list("problem", "solved"))
    public = public_among(visitor, ids) if visitor.is_admin or visitor.own_problems else set(ids)
    tags, code = defaultdict(list), language()
    for pk, tag in visitor.tags().filter(problem__in=ids).order_by("pk").values_list("problem", "name"):
        tags[pk].append(tag)
    names = {tag: tag_name(tag) for tag in set().union(*tags.values())}
    return [
        Row(
            each,
            in_language(titles[each.pk], code),
            [(tag, names[tag]) for tag in tags[each.pk]],
            is_public=each.pk in public,
            open_to_hacks=each.pk in hackable,
            is_tried=each.pk in attempts,
            is_solved=bool(attempts.get(each.pk)),
        )
        for each in problems
        if each.pk in titles  # it may have been deleted just now
    ]
