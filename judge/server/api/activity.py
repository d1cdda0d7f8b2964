"""Submissions, judgements, runs and clarifications, as a viewer may see them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from django.db.models import Q, QuerySet

from judge.model import Verdict
from judge.server.access import Viewer
from judge.server.api import shapes
from judge.server.api.configuration import clics_language, is_scored, scored_submissions, team_ids
from judge.server.api.shapes import absolute, relative
from judge.server.models import (
    Contest,
    Feedback,
    Judgement,
    Participation,
    Rejudge,
    Role,
    Submission,
    User,
    Window,
    window_of,
)
from judge.server.problems.packages import load_package
from judge.server.refusals import Refusal
from judge.server.standings import definition, team_lookup
from judge.standings import model
from judge.standings.scoring import Gains, Scorer

MAX_JUDGEMENTS_FOR_RUNS = 2000
_fraction = lru_cache(maxsize=4096)(Fraction)


def listed(viewer: Viewer) -> QuerySet[Submission]:
    """The scored submissions, and a team's own. The rest are left out, since clients would rank them."""
    scored = scored_submissions(viewer)
    is_team = viewer.user and not viewer.is_organiser
    return viewer.submissions().filter(scored | viewer.own_filter() if is_team else scored)


def submissions(viewer: Viewer, among: QuerySet[Submission]) -> list[shapes.Submission]:
    rows = among.order_by("pk").values_list(
        *("pk", "language", "task__name", "received", "entry", "user", "participation", "user__role"),
        *(team_lookup(viewer.contest), "participation__is_virtual", "participation__own_start"),
    )
    found = []
    for pk, language, task, received, entry, author, participation, role, team, is_virtual, start in rows:
        window = _window(viewer.contest, start)
        team = team if (participation or role == Role.CONTESTANT) and not is_virtual else None
        sees_source = viewer.is_organiser or viewer.owns_work_of(author, participation)
        found.append(_shape(viewer, pk, language, task, team, received, window, entry, sees_source))
    return found


def _window(contest: Contest, own_start: datetime | None) -> Window:
    """The clock on which a submission and its judgements have their contest times."""
    return window_of(contest, Participation(own_start=own_start) if own_start else None)


def own_submission(viewer: Viewer, made: Submission) -> shapes.Submission:
    """For one that the viewer has just made."""
    team = viewer.team_id or (
        made.participation.handle if made.participation and viewer.enters_by_acting else None
    )
    task = made.task.name
    return _shape(viewer, made.pk, made.language, task, team, made.received, viewer.window, made.entry, True)


def _shape(
    viewer: Viewer,
    pk: int,
    language: str,
    task: str,
    team: str | None,
    received: datetime,
    window: Window,
    entry: str,
    sees_source: bool,
) -> shapes.Submission:
    href = f"contests/{viewer.contest.slug}/submissions/{pk}/files"
    return {
        "id": str(pk),
        "language_id": clics_language(language),
        "problem_id": task,
        "team_id": team,
        "time": absolute(received),
        "contest_time": relative(window.time_ms(received)),
        "entry_point": entry if entry and sees_source else None,
        "files": [{"href": href, "filename": "files.zip", "mime": "application/zip"}] if sees_source else [],
    }


def _visible_judgements(viewer: Viewer, among: QuerySet[Submission]) -> QuerySet[Judgement]:
    """The judgements that count or once did. Those of a rejudge appear only when it is applied."""
    return Judgement.objects.filter(
        Q(current=True) | Q(rejudge=None) | Q(rejudge__state=Rejudge.State.APPLIED),
        # These are negated, since SQLite would otherwise use the index of states and read every row.
        ~Q(state__in=[Judgement.State.QUEUED, Judgement.State.CANCELLED]),
        ~Q(state=Judgement.State.RUNNING, current=False),
        submission__in=viewer.with_visible_verdicts(among).values("pk"),
    ).order_by("pk")


def judgements(viewer: Viewer, among: QuerySet[Submission]) -> list[shapes.Judgement]:
    contest, scored = viewer.contest, is_scored(viewer)
    rows = _visible_judgements(viewer, among).values_list(
        *("pk", "submission_id", "submission__user_id", "submission__participation", "current"),
        *("queued", "started", "finished", "verdict", "score_text", "time_s"),
        "submission__participation__own_start",
    )
    totals = _raised_totals(viewer, among) if contest.rules == model.Rules.IOI else {}
    sees_tests = viewer.own_feedback is Feedback.TESTS
    found = []
    for *row, own_start in rows:
        pk, submission, author, entry, current, queued, started, finished, verdict, score, time_s = row
        window = _window(contest, own_start)
        started, finished = started or queued, finished if verdict else None
        shape: shapes.Judgement = {
            "id": str(pk),
            "submission_id": str(submission),
            "current": current,
            "start_time": absolute(started),
            "start_contest_time": relative(window.time_ms(started)),
            "judgement_type_id": verdict or None,
            "end_time": absolute(finished) if finished else None,
            "end_contest_time": relative(window.time_ms(finished)) if finished else None,
        }
        if scored:
            shape["score"] = float(totals.get(pk) or _fraction(score or 0))
        if verdict and sees_tests and (viewer.is_organiser or viewer.owns_work_of(author, entry)):
            shape["max_run_time"] = round(time_s, 3)
        found.append(shape)
    return found


def _team_field(viewer: Viewer) -> str:
    return "user" if viewer.contest.is_archive else "participation"


def of_same_teams(viewer: Viewer, among: QuerySet[Submission]) -> Q:
    """A filter for the submissions that share a team and a task with these, and perhaps a few more."""
    team = _team_field(viewer)
    return Q(**{f"{team}__in": among.values(team)}, task__in=among.values("task"))


def _raised_totals(viewer: Viewer, among: QuerySet[Submission]) -> dict[int, Fraction]:
    """A team's new score on a problem, by the primary key of each judgement that raised it.

    IOI rules add up the best of each group, but CLICS has no groups of tests: its clients take a team's
    best judgement. With these as the judgements' scores, they reach the same standings.
    """
    related = viewer.submissions().filter(scored_submissions(viewer), of_same_teams(viewer, among))
    rows = (
        _visible_judgements(viewer, related)
        .filter(current=True)
        .exclude(score_text__in=["", "0"])
        .order_by("submission__received", "submission")
        .values_list(
            "pk",
            f"submission__{_team_field(viewer)}",
            "submission__task__name",
            "verdict",
            "score_text",
            "group_scores",
        )
    )
    histories: dict[tuple[int, str], list[model.Submission]] = defaultdict(list)
    for pk, author, task, verdict, score, groups in rows:
        history = histories[author, task]
        by_group = {name: _fraction(each) for name, each in groups.items()}
        # The index in the history is used as the time, so that a gain's time identifies its judgement.
        history.append(
            model.Submission(
                str(pk),
                "",
                task,
                len(history),
                Verdict(verdict),
                _fraction(score),
                by_group,
                names_all_groups=True,
            )
        )
    contest = definition(viewer.contest)
    tasks = {task.id: task for task in contest.tasks}
    several = [history for history in histories.values() if len(history) > 1 and history[0].task in tasks]
    scorer = Scorer(contest, [each for history in several for each in history])
    totals: dict[int, Fraction] = {}
    for history in several:
        gains: Gains = []
        scorer.cell(tasks[history[0].task], history, gains)
        totals |= {int(history[step.time_ms].id): step.score for step in scorer.history(gains)}
    return totals


def runs(viewer: Viewer, among: QuerySet[Submission]) -> list[shapes.Run]:
    if viewer.user is None or viewer.own_feedback is not Feedback.TESTS:
        return []
    among = among if viewer.is_organiser else among.filter(viewer.own_filter())
    done = _visible_judgements(viewer, among).exclude(verdict="")
    if done.count() > MAX_JUDGEMENTS_FOR_RUNS:
        raise Refusal("There are too many runs to list: add ?judgement_id=ID.", HTTPStatus.BAD_REQUEST)
    done = done.select_related("version__problem", "submission__participation")
    return [run for each in done for run in _runs_of(viewer, each)]


def _runs_of(viewer: Viewer, judgement: Judgement) -> Iterator[shapes.Run]:
    result, version, finished = judgement.result, judgement.version, judgement.finished
    if result is None or finished is None:
        return
    # Skipped tests leave gaps in the numbers. Tests from hacks come after the package's own.
    ordinals = dict(_ordinals(version.package_id, version.problem.name)) if version else {}
    window = window_of(viewer.contest, judgement.submission.participation)
    for test in result.tests:
        ordinal = ordinals.setdefault(test.name, len(ordinals) + 1)
        yield {
            "id": f"{judgement.pk}-{ordinal}",
            "judgement_id": str(judgement.pk),
            "ordinal": ordinal,
            "judgement_type_id": test.verdict.value,
            "time": absolute(finished),
            "contest_time": relative(window.time_ms(finished)),
            "run_time": round(test.time_s, 3),
        }


@lru_cache(maxsize=64)
def _ordinals(package: str, name: str) -> dict[str, int]:
    return {test.name: ordinal for ordinal, test in enumerate(load_package(package, name).tests(), 1)}


def clarifications(viewer: Viewer) -> list[shapes.Clarification]:
    """Questions, answers and announcements. Others get a public answer with its question quoted."""

    def message(id: str, about: Any, text: str, moment: datetime) -> shapes.Clarification:
        return {
            "id": id,
            "from_team_id": None,
            "to_team_id": None,
            "to_team_ids": None,
            "reply_to_id": None,
            "problem_id": about.name if about and about.visible else None,
            "text": text,
            "time": absolute(moment),
            "contest_time": relative(viewer.contest.time_ms(moment)),
        }

    found = [
        message(f"n{each.pk}", each.task, each.text, each.created)
        for each in viewer.announcements().select_related("task")
    ]
    questions = viewer.clarifications()
    teams = team_ids(viewer.contest, User.objects.filter(pk__in=questions.values("author")))
    for each in questions.select_related("task"):
        team = teams.get(each.author_id)
        is_own = (viewer.user and each.author_id == viewer.user.pk) or (team and team == viewer.team_id)
        sees_question = viewer.is_organiser or bool(is_own)
        if sees_question:
            found.append(message(f"q{each.pk}", each.task, each.question, each.asked))
            found[-1]["from_team_id"] = team
        if each.answered and (each.public or sees_question):
            text = each.answer if sees_question else _quoted(each.question.splitlines()) + each.answer
            found.append(message(f"a{each.pk}", each.task, text, each.answered))
            found[-1]["reply_to_id"] = f"q{each.pk}" if sees_question else None
            if team and not each.public:
                found[-1].update({"to_team_id": team, "to_team_ids": [team]})
    return sorted(found, key=lambda each: (each["time"], each["reply_to_id"] is not None))


def _quoted(lines: Sequence[str]) -> str:
    return "".join(f"> {line}\n" for line in lines) + "\n"
