"""The contest, and what it is set up with, as a viewer may see them."""

from datetime import datetime, timedelta
from hashlib import sha256

from django.db.models import Max, Q, QuerySet

from judge.model import Verdict
from judge.server.access import Viewer, rules
from judge.server.api import shapes
from judge.server.api.shapes import absolute, relative
from judge.server.judging.availability import site_languages
from judge.server.models import Contest, Judgement, Member, Rejudge, Role, User
from judge.server.problems.editing import site_config
from judge.server.standings import teams_of
from judge.standings.model import MINUTE_MS, Rules, Team

_ENDLESS = timedelta(days=36500)  # the duration of a practice site, since CLICS requires one
_CLICS_LANGUAGE_IDS = {"python": "python3"}


def contest(held: Contest) -> shapes.Contest:
    shape: shapes.Contest = {
        "id": held.slug,
        "name": held.name,
        "formal_name": held.name,
        "shortname": held.slug,
        "start_time": absolute(held.origin),
        "duration": relative(held.end - held.origin if held.end else _ENDLESS),
        "scoreboard_freeze_duration": relative(held.end - held.freeze) if held.end and held.freeze else None,
        "scoreboard_thaw_time": absolute(held.thawed) if held.thawed and held.freeze else None,
        "scoreboard_type": "pass-fail" if held.rules == Rules.ICPC else "score",
    }
    if held.rules == Rules.ICPC:
        shape["penalty_time"] = relative(held.penalty_min * MINUTE_MS)
    return shape


def is_scored(viewer: Viewer) -> bool:
    return viewer.contest.rules != Rules.ICPC


def state(viewer: Viewer) -> shapes.State:
    held = viewer.contest

    def passed(moment: datetime | None) -> str | None:
        return absolute(moment) if moment and moment <= viewer.now else None

    ended, frozen = passed(held.closes), passed(held.freeze)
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


_settled: dict[int, tuple[object, datetime | None]] = {}  # by contest, with the state that it holds for


def _settled_at(viewer: Viewer) -> datetime | None:
    """When the last scored submission got its verdict. None while one has none, or a rejudge is open."""
    held = viewer.contest
    if held.closes is None or Rejudge.objects.filter(contest=held, state=Rejudge.State.OPEN).exists():
        return None
    key = (held.created, held.revision, held.closes)
    if (known := _settled.get(held.pk)) and known[0] == key:
        return known[1]
    scored = Judgement.objects.filter(scored_submissions(viewer, "submission__"), current=True)
    last = None
    if not scored.filter(verdict__in=["", Verdict.JE]).exists():
        last = max(held.closes, scored.aggregate(last=Max("finished"))["last"] or held.closes)
    _settled[held.pk] = key, last
    return last


def scored_submissions(viewer: Viewer, prefix: str = "") -> Q:
    """A filter for the submissions that are scored. `prefix` is the lookup from the queried model to them."""
    return Q(rules.is_scored(viewer.contest, prefix), **{f"{prefix}contest": viewer.contest})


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
    for ordinal, problem in enumerate(viewer.tasks().filter(visible=True)):
        version = problem.version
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


def ranked_teams(viewer: Viewer) -> list[Team]:
    return [team for team, is_ranked in teams_of(viewer.contest).items() if is_ranked]


def organizations(viewer: Viewer) -> list[shapes.Organization]:
    names = {team.affiliation for team in ranked_teams(viewer)} - {""}
    return [{"id": _organization_id(name), "name": name} for name in sorted(names)]


def _organization_id(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:12]


def teams(viewer: Viewer) -> list[shapes.Team]:
    return [
        {
            "id": team.id,
            "label": team.id,
            "name": team.name,
            "organization_id": _organization_id(team.affiliation) if team.affiliation else None,
            "group_ids": [],
        }
        for team in ranked_teams(viewer)
    ]


def team_ids(contest: Contest, users: QuerySet[User]) -> dict[int, str]:
    """The id of the team of each of these users that is on the scoreboard, by the user's primary key."""
    if contest.is_archive:
        return dict(users.filter(role=Role.CONTESTANT, is_active=True).values_list("pk", "username"))
    members = Member.objects.filter(contest=contest, is_virtual=False, participation__ranked=True)
    return dict(members.filter(user__in=users).values_list("user", "participation__handle"))


def own_account(viewer: Viewer, user: User) -> shapes.Account:
    """Somebody whom a first submission would enter is told the team id that they will then have."""
    return _account(user, viewer.is_organiser, user.username if viewer.enters_by_acting else viewer.team_id)


def _account(user: User, is_organiser: bool, team_id: str | None) -> shapes.Account:
    return {
        "id": user.username,
        "username": user.username,
        "name": user.name,
        "type": "admin" if is_organiser else "team",
        "team_id": team_id,
    }


def accounts(viewer: Viewer) -> list[shapes.Account]:
    """An administrator gets every account, and a manager those of the contest."""
    if not viewer.is_organiser:
        return [own_account(viewer, viewer.user)] if viewer.user else []
    contest, users = viewer.contest, User.objects.filter(is_active=True).order_by("pk")
    managers, ids = set(contest.managers.values_list("pk", flat=True)), team_ids(contest, users)
    if not viewer.visitor.is_admin:
        users = users.filter(
            Q(pk__in=managers) | Q(pk__in=Member.objects.filter(contest=contest).values("user"))
        )
    return [_account(user, user.is_admin or user.pk in managers, ids.get(user.pk)) for user in users]
