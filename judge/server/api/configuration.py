"""The contest, and what it is set up with, as a viewer may see them."""

from datetime import datetime, timedelta
from hashlib import sha256

from django.db.models import Max, Q

from judge.model import Verdict
from judge.server.access import Viewer
from judge.server.api import shapes
from judge.server.api.shapes import absolute, relative
from judge.server.judging.availability import site_languages
from judge.server.models import Judgement, Rejudge, Role, Submission, User
from judge.server.problems.editing import site_config
from judge.standings.model import MINUTE_MS, Rules

_ENDLESS = timedelta(days=36500)  # the duration of a practice site, since CLICS requires one
_CLICS_LANGUAGE_IDS = {"python": "python3"}


def contest(viewer: Viewer) -> shapes.Contest:
    held = viewer.contest
    shape: shapes.Contest = {
        "id": held.slug,
        "name": held.name,
        "formal_name": held.name,
        "shortname": held.slug,
        "start_time": absolute(held.origin),
        "duration": relative(held.end - held.origin if held.end else _ENDLESS),
        "scoreboard_freeze_duration": relative(held.end - held.freeze) if held.end and held.freeze else None,
        "scoreboard_thaw_time": absolute(held.thawed) if held.thawed and held.freeze else None,
        "scoreboard_type": "score" if is_scored(viewer) else "pass-fail",
    }
    if not is_scored(viewer):
        shape["penalty_time"] = relative(held.penalty_min * MINUTE_MS)
    return shape


def is_scored(viewer: Viewer) -> bool:
    return viewer.contest.rules != Rules.ICPC


def state(viewer: Viewer) -> shapes.State:
    held = viewer.contest

    def passed(moment: datetime | None) -> str | None:
        return absolute(moment) if moment and moment <= viewer.now else None

    ended, frozen = passed(held.end), passed(held.freeze)
    thawed = passed(held.thawed) if frozen else None
    # Whether frozen submissions are all judged is itself a secret.
    finalized = passed(_settled_at(viewer)) if ended and not viewer.frozen else None
    return {
        "started": passed(held.origin),
        "frozen": frozen,
        "ended": ended,
        "thawed": thawed,
        "finalized": finalized,
        "end_of_updates": max(finalized, thawed or "") if finalized and (thawed or not frozen) else None,
    }


_settled: dict[tuple[object, ...], datetime | None] = {}


def _settled_at(viewer: Viewer) -> datetime | None:
    """When the last scored submission got its verdict. None while one has none, or a rejudge is open."""
    held = viewer.contest
    if held.end is None or Rejudge.objects.filter(contest=held, state=Rejudge.State.OPEN).exists():
        return None
    key = (held.pk, held.created, held.revision, held.end)
    if (known := _settled.get(key, key)) is not key:
        return known  # type: ignore[return-value]
    scored = Judgement.objects.filter(scored_submissions(viewer, "submission__"), current=True)
    last = None
    if not scored.filter(verdict__in=["", Verdict.JE]).exists():
        last = max(held.end, scored.aggregate(last=Max("finished"))["last"] or held.end)
    _settled.clear()
    _settled[key] = last
    return last


def scored_submissions(viewer: Viewer, prefix: str = "") -> Q:
    """A filter for the submissions that are scored. `prefix` is the lookup from the queried model to them."""
    held = viewer.contest
    conditions = {
        "contest": held,
        "kind": Submission.Kind.SOLUTION,
        "problem__visible": True,
        "user__role": Role.CONTESTANT,
        "user__is_active": True,
        "received__gte": held.origin,
        **({"received__lt": held.end} if held.end else {}),
    }
    return Q(**{prefix + name: value for name, value in conditions.items()})


def judgement_types(viewer: Viewer) -> list[shapes.JudgementType]:
    free = (Verdict.AC, Verdict.CE, Verdict.JE)
    return [
        {"id": each.value, "name": each.label, "penalty": each not in free, "solved": each is Verdict.AC}
        for each in Verdict
    ]


def clics_language(id: str) -> str:
    return _CLICS_LANGUAGE_IDS.get(id) or shapes.identifier(id)


def own_language(id: str) -> str:
    return next((own for own in site_config().languages if clics_language(own) == id), id)


def languages(viewer: Viewer) -> list[shapes.Language]:
    """Those that may be submitted, and any other that a submission refers to, such as one since forbidden."""
    known = site_config().languages
    allowed = [id for id in site_languages() if id in (viewer.contest.languages or known)]
    used = viewer.submissions().exclude(language__in=allowed).values_list("language", flat=True).distinct()
    return [
        {
            "id": clics_language(id),
            "name": known[id].name if id in known else id,
            "entry_point_required": False,
            "extensions": [each.removeprefix(".") for each in known[id].extensions]
            if id in known
            else ["out"],
        }
        for id in (*allowed, *sorted(used))
    ]


def problems(viewer: Viewer) -> list[shapes.Problem]:
    found = []
    for ordinal, problem in enumerate(viewer.problems().filter(visible=True)):
        version = problem.latest
        shape: shapes.Problem = {
            "id": problem.name,
            "label": problem.label,
            "name": version.title() or problem.name,
            "ordinal": ordinal,
            "memory_limit": version.memory_limit_mib,
            "output_limit": version.output_limit_mib,
            "code_limit": version.source_limit_kib,
            "test_data_count": version.test_count,
        }
        if not version.time_limit_pending:
            shape["time_limit"] = round(version.time_limit_s, 3)
        if is_scored(viewer) and version.max_score is not None:
            shape["max_score"] = float(version.max_score)
        found.append(shape)
    return found


def groups(viewer: Viewer) -> list[shapes.Group]:
    """The site has no groups, but scoreboard programs ask for them."""
    return []


def organizations(viewer: Viewer) -> list[shapes.Organization]:
    names = viewer.contest.teams().exclude(affiliation="").values_list("affiliation", flat=True).distinct()
    return [{"id": _organization_id(name), "name": name} for name in sorted(names)]


def _organization_id(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:12]


def teams(viewer: Viewer) -> list[shapes.Team]:
    rows = viewer.contest.teams().order_by("pk").values_list("username", "display_name", "affiliation")
    return [
        {
            "id": id,
            "label": id,
            "name": name or id,
            "organization_id": _organization_id(home) if home else None,
            "group_ids": [],
        }
        for id, name, home in rows
    ]


def account(user: User) -> shapes.Account:
    return {
        "id": user.username,
        "username": user.username,
        "name": user.name,
        "type": "admin" if user.is_organiser else "team",
        "team_id": None if user.is_organiser else user.username,
    }


def accounts(viewer: Viewer) -> list[shapes.Account]:
    if viewer.is_organiser:
        return [account(user) for user in User.objects.filter(is_active=True).order_by("pk")]
    return [account(viewer.user)] if viewer.user else []
