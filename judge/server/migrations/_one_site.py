"""The data of migration 0003, which turns the problems of each contest into problems of the site."""

from itertools import chain, count
from typing import Any

from django.db.models import Count, Max, Min, OuterRef, Q, Subquery

ARCHIVE = "practice"
_WITH_TASKS = ("Submission", "Hack", "Clarification", "Announcement", "Comment", "IssueReport")


def move_data(apps: Any, editor: Any) -> None:
    def rows(table: str) -> Any:
        return apps.get_model("server", table).objects

    if not rows("Contest").exists():
        return
    if featured := rows("Contest").filter(featured=True).first():
        rows("Site").create(pk=1, sign_up_open=featured.registration_open)
    archive = _archive(rows)
    _share_problems(rows, archive)
    for contest in rows("Contest").exclude(pk=archive.pk):
        _enter_everyone(rows, contest)
    _count_attempts(rows, archive)
    editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


def _free(name: str, taken: set[str]) -> str:
    options = chain([name], (f"{name[:30]}-{number}" for number in count(2)))
    return next(each for each in options if each not in taken)


def _archive(rows: Any) -> Any:
    """The practice site becomes the archive. If it was given a clock, it stays a contest under another id."""
    contests = rows("Contest")
    slug = _free(f"{ARCHIVE}-contest", set(contests.values_list("slug", flat=True)))
    contests.filter(slug=ARCHIVE, start__isnull=False).update(slug=slug)
    contests.filter(slug=ARCHIVE).update(featured=False)
    return contests.get_or_create(slug=ARCHIVE, defaults={"name": "Practice", "rules": "ioi"})[0]


def _share_problems(rows: Any, archive: Any) -> None:
    """Problems of one name become one if they have a package in common. Otherwise the later is renamed."""
    problems = sorted(rows("Problem").all(), key=lambda each: (each.contest_id != archive.pk, each.pk))
    old_names, taken = {each.name for each in problems}, set[str]()
    by_package: dict[tuple[str, str], int] = {}
    for problem in problems:
        versions = list(rows("ProblemVersion").filter(problem=problem).order_by("number"))
        keys = [(problem.name, each.package_id) for each in versions]
        kept = next((by_package[key] for key in keys if key in by_package), problem.pk)
        by_package = dict.fromkeys(keys, kept) | by_package
        earlier = rows("ProblemVersion").filter(problem=kept).exclude(problem=problem)
        offset = earlier.aggregate(last=Max("number"))["last"] or 0
        tests = rows("ExtraTest").filter(problem=problem).order_by("pk")
        for version in versions:
            version.extra_test_ids = [each.pk for each in tests.filter(since_version__lte=version.number)]
            version.problem_id, version.number = kept, version.number + offset
            version.save()
        tests.update(problem=kept)

        is_practice = problem.contest_id == archive.pk
        shared = {
            "problem_id": kept,
            "version_id": problem.version_id,
            "open_to_hacks": problem.open_to_hacks,
        }
        place = {name: getattr(problem, name) for name in ("contest_id", "name", "label", "ordinal")}
        task = rows("Task").create(**shared, **place, visible=problem.visible or is_practice)
        for table in _WITH_TASKS:
            rows(table).filter(problem=problem).update(task=task, problem=kept)
        if kept != problem.pk:
            problem.delete()
            continue
        problem.name = _free(problem.name, taken | old_names) if problem.name in taken else problem.name
        problem.status = "contest" if not is_practice else "public" if problem.visible else "draft"
        problem.save()
        taken.add(problem.name)
        if not is_practice:
            rows("Task").create(**shared, contest=archive, name=problem.name, label=str(kept), ordinal=kept)


def _enter_everyone(rows: Any, contest: Any) -> None:
    """Every contestant was on every scoreboard, so each is entered, and the scoreboard stays as it was."""
    submissions = rows("Submission").filter(contest=contest)
    users = rows("User").filter(Q(is_active=True) | Q(pk__in=submissions.values("user")), role="contestant")
    entries = rows("Participation").bulk_create(
        rows("Participation").model(
            contest=contest,
            user=user,
            handle=user.username,
            name=user.display_name or user.username,
            affiliation=user.affiliation,
            ranked=user.is_active,
        )
        for user in users.order_by("pk")
    )
    rows("Member").bulk_create(
        rows("Member").model(participation=each, user_id=each.user_id, contest=contest) for each in entries
    )
    own = rows("Member").filter(contest=contest, user=OuterRef("user"))
    submissions.update(participation=Subquery(own.values("participation")))


def _count_attempts(rows: Any, archive: Any) -> None:
    counted = Q(contest=archive)
    for each in rows("Contest").exclude(start=None).exclude(duration=None):
        entered = Q(participation__isnull=False, received__gte=each.start)
        counted |= Q(entered | Q(received__gte=each.start + each.duration), contest=each)
    has_verdict = Q(judgements__current=True, judgements__verdict__in=_verdicts(rows))
    judged = rows("Submission").filter(counted, has_verdict, kind="solution").values_list("user", "problem")
    firsts = judged.annotate(solved=Min("received", filter=Q(judgements__verdict="AC")))
    rows("Attempt").bulk_create(
        rows("Attempt").model(user_id=user, problem_id=problem, solved=solved)
        for user, problem, solved in firsts
    )
    attempts = rows("Attempt").filter(user__role="contestant").values_list("problem")
    for problem, tried, solved in attempts.annotate(Count("pk"), Count("solved")):
        rows("Problem").filter(pk=problem).update(tried_count=tried, solved_count=solved)


def _verdicts(rows: Any) -> set[str]:
    return set(rows("Judgement").values_list("verdict", flat=True).distinct()) - {"", "JE"}
