"""Makes ordered lists of problems, and counts somebody's progress on them."""

import re
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Count, Max

from judge.server.access import Visitor
from judge.server.models import ListEntry, Problem, ProblemList, User
from judge.server.problems.pinning import find_in
from judge.server.refusals import Refusal
from judge.server.text import gettext as _

MOST_LISTS = 100  # of each user
MOST_ENTRIES = 500


def create_list(owner: User, title: str) -> ProblemList:
    if owner.problem_lists.count() >= MOST_LISTS:
        raise Refusal(_("You can have at most {n} lists.", n=MOST_LISTS))
    return owner.problem_lists.create(title=title)


def problems_in(visitor: Visitor, problem_list: ProblemList) -> list[Problem]:
    """Those that the visitor sees, in order."""
    entries = visitor.list_entries().filter(problem_list=problem_list).select_related("problem")
    return [each.problem for each in entries.order_by("position", "pk")]


def progress_on(visitor: Visitor, lists: Collection[ProblemList]) -> dict[int, tuple[int, int]]:
    """By each list's id, how many of its problems the visitor has solved, and how many they see."""
    entries = visitor.list_entries().filter(problem_list__in=lists)
    done = entries.filter(problem__in=visitor.own_attempts().exclude(solved=None).values("problem"))
    solved, seen = (dict(each.values_list("problem_list").annotate(Count("pk"))) for each in (done, entries))
    return {each.pk: (solved.get(each.pk, 0), seen.get(each.pk, 0)) for each in lists}


def find_problems(visitor: Visitor, text: str) -> list[Problem]:
    """The problems that the text names or numbers, between spaces, commas or line breaks, each once."""
    words = list(dict.fromkeys(re.findall(r"[^\s,;]+", text)))
    _check_length(len(words))
    visible = visitor.problems()
    by_name = {each.name: each for each in visible.filter(name__in=words)}
    found = {word: by_name.get(word) or find_in(visible, word) for word in words}
    if missing := [word[:40] for word, problem in found.items() if problem is None]:
        raise Refusal(_("The archive shows you no problem {name}.", name=", ".join(missing[:10])))
    return list(dict.fromkeys(filter(None, found.values())))


def arrange(visitor: Visitor, problem_list: ProblemList, problems: Sequence[Problem]) -> None:
    """Replaces the entries that the visitor sees. Each hidden one keeps its place in the order."""
    with transaction.atomic():
        _lock(problem_list)
        stored = list(problem_list.entries.order_by("position", "pk").values_list("problem", flat=True))
        seen = {each.pk for each in problems_in(visitor, problem_list)}
        order = [each.pk for each in problems]
        for position, pk in enumerate(stored):
            if pk not in seen and pk not in order:
                order.insert(position, pk)
        problem_list.entries.all().delete()
        ListEntry.objects.bulk_create(
            ListEntry(problem_list=problem_list, problem_id=pk, position=position)
            for position, pk in enumerate(order)
        )


def append(problem_list: ProblemList, problem_id: int) -> None:
    """A problem that the list has already stays where it is."""
    with transaction.atomic():
        _lock(problem_list)
        last = problem_list.entries.aggregate(last=Max("position"))["last"] or 0
        problem_list.entries.get_or_create(problem_id=problem_id, defaults={"position": last + 1})
        _check_length(problem_list.entries.count())


def _lock(problem_list: ProblemList) -> None:
    list(ProblemList.objects.filter(pk=problem_list.pk).select_for_update(no_key=True).values_list("pk"))


def _check_length(length: int) -> None:
    if length > MOST_ENTRIES:
        raise Refusal(_("A list can have at most {n} problems.", n=MOST_ENTRIES))
