"""Every page against every role, and what each may learn."""

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone

from judge.server.access import Viewer
from judge.server.models import (
    Announcement,
    Clarification,
    Comment,
    Hack,
    IssueReport,
    Rejudge,
    User,
)
from judge.server.teams import create_team
from judge.server.web.urls import CONTEST_PAGES, PROBLEM_PAGES, urlpatterns
from tests.server.web.scene import SECRET, result_of

ROLES = (None, "bob", "ada", "olga")  # the public, a rival, the author of everything, an organiser
LOGIN = "login"
OPEN, USERS, ORGANISERS = (200,) * 4, (LOGIN, 200, 200, 200), (LOGIN, 403, 403, 200)
READ_ONLY = (405,) * 4


def organisers(status):
    return LOGIN, 403, 403, status


# By route: its argument, then each role's status for GET and for an empty POST.
ROUTES = {
    "contest": (None, OPEN, READ_ONLY),
    "scoreboard": (None, OPEN, READ_ONLY),
    "asset": ("site.css", OPEN, READ_ONLY),
    "language": ("en", (302,) * 4, READ_ONLY),
    "login": (None, OPEN, (400,) * 4),
    "logout": (None, READ_ONLY, (302,) * 4),
    "register": (None, OPEN, (400,) * 4),
    "account": (None, USERS, USERS),
    "confirm-mail": (None, (LOGIN, 404, 404, 404), (LOGIN, 405, 405, 405)),
    "lost-password": (None, (404,) * 4, (404,) * 4),  # there is no mail server
    "new-password": ("1", (404,) * 4, (404,) * 4),
    "ranking": (None, OPEN, READ_ONLY),
    "profile": ("ada", OPEN, READ_ONLY),
    "inbox": (None, USERS, (LOGIN, 405, 405, 405)),
    "problems": (None, (302,) * 4, READ_ONLY),
    "archive": (None, OPEN, READ_ONLY),
    "numbered": ("problem", (404, 404, 404, 302), READ_ONLY),
    "solvers": ("sum", (404, 404, 404, 200), READ_ONLY),
    "editorial": ("sum", OPEN, READ_ONLY),
    "editorial-pdf": ("sum", (403, 403, 403, 404), READ_ONLY),
    "attachment": (("sum", "tool.py"), (404,) * 4, READ_ONLY),
    "status": (None, OPEN, READ_ONLY),
    "setting": (None, ORGANISERS, organisers(400)),
    "manage": ("sum", (LOGIN, 404, 404, 200), (LOGIN, 404, 404, 302)),
    "lists": (None, OPEN, (LOGIN, 400, 400, 400)),
    "list": ("list", OPEN, READ_ONLY),
    "list-edit": ("list", (LOGIN, 403, 200, 200), (LOGIN, 403, 400, 400)),
    "list-add": ("sum", (LOGIN, 405, 405, 405), (LOGIN, 404, 404, 400)),
    "contests": (None, OPEN, READ_ONLY),
    "organise-site": (None, ORGANISERS, organisers(400)),
    "problem": ("sum", OPEN, READ_ONLY),
    "statement-pdf": ("sum", (404,) * 4, READ_ONLY),
    "submit": ("sum", USERS, (LOGIN, 400, 400, 400)),
    "discussion": ("sum", OPEN, (LOGIN, 403, 403, 403)),
    "issues": ("sum", USERS, (LOGIN, 400, 400, 400)),
    "hacks": ("sum", OPEN, READ_ONLY),
    "submissions": (None, OPEN, READ_ONLY),
    "submission": ("wrong", OPEN, READ_ONLY),
    "team-submission": ("wrong", (302,) * 4, (302,) * 4),
    "source": ("wrong", (LOGIN, 403, 200, 200), (LOGIN, 405, 405, 405)),
    "challenge": ("right", (LOGIN, 403, 200, 200), (LOGIN, 403, 302, 302)),
    "hack": ("hack", OPEN, READ_ONLY),
    "clarifications": (None, OPEN, (LOGIN, 400, 400, 400)),
    "news": (None, OPEN, READ_ONLY),
    "organise": (None, ORGANISERS, organisers(405)),
    "organise-contest": (None, ORGANISERS, organisers(400)),
    "organise-unfreeze": (None, organisers(405), organisers(409)),
    "organise-results": (None, ORGANISERS, organisers(405)),
    "organise-export": ("results.csv", ORGANISERS, organisers(405)),
    "organise-problems": (None, ORGANISERS, organisers(400)),
    "organise-problem": ("sum", ORGANISERS, organisers(400)),
    "organise-new-contest": (None, ORGANISERS, organisers(400)),
    "organise-entrants": (None, ORGANISERS, organisers(400)),
    "organise-entrant": ("entry", ORGANISERS, organisers(400)),
    "organise-announcement": ("announcement", ORGANISERS, organisers(400)),
    "ratings": (None, OPEN, READ_ONLY),
    "enter": (None, USERS, (LOGIN, 409, 409, 400)),
    "virtual": (None, USERS, (LOGIN, 409, 409, 400)),
    "start": (None, (LOGIN, 405, 405, 405), (LOGIN, 409, 409, 409)),
    "leave": (None, (LOGIN, 405, 405, 405), (LOGIN, 409, 409, 409)),
    "teams": (None, USERS, (LOGIN, 400, 400, 400)),
    "team": ("team", (LOGIN, 404, 200, 404), (LOGIN, 404, 400, 404)),
    "team-accept": ("team", (LOGIN, 405, 405, 405), (LOGIN, 404, 409, 404)),
    "team-leave": ("team", (LOGIN, 405, 405, 405), (LOGIN, 404, 302, 404)),
    "organise-users": (None, ORGANISERS, organisers(400)),
    "organise-user": ("olga", ORGANISERS, organisers(400)),
    "organise-rejudges": (None, ORGANISERS, organisers(302)),
    "organise-rejudge": ("rejudge", ORGANISERS, organisers(409)),
    "organise-answer": ("question", ORGANISERS, organisers(400)),
    "organise-issues": (None, ORGANISERS, organisers(405)),
    "organise-reply": ("report", organisers(405), organisers(302)),
    "delete-comment": ("comment", (LOGIN, 405, 405, 405), (LOGIN, 404, 404, 302)),
}
PRIVATE = ("ADAS_SOURCE", "ADAS_COMPILER", "ADAS_QUESTION", "ADAS_REPORT", "ADAS_HACK", "ADAS_TRIAL")


@pytest.fixture
def things(scene):
    ada, on_problem = scene.users["ada"], {"task": scene.task}
    wrong, right = (
        scene.submit("ada", 10, source="ADAS_SOURCE"),
        scene.submit("ada", 20, "AC", source="ADAS_SOURCE"),
    )
    scene.judge(wrong, result_of("WA", "ADAS_COMPILER"))
    listed = ada.problem_lists.create(title="Mine", public=True)
    listed.entries.create(problem=scene.task.problem, position=0)
    return {
        "problem": scene.task.problem,
        "list": listed,
        "announcement": Announcement.objects.create(
            contest=scene.contest, text="Sum of two is easy", **on_problem
        ),
        "entry": wrong.participation,
        "team": create_team(ada, "Pair"),
        "wrong": wrong,
        "right": right,
        "error": scene.submit("ada", 15, "JE"),
        "trial": scene.submit("ada", 30, kind="trial", source="ADAS_TRIAL", input=b"ADAS_TRIAL"),
        "hack": Hack.objects.create(
            hacker=ada, target=right, input=b"ADAS_HACK", state="succeeded", message=SECRET, **on_problem
        ),
        "rejudge": Rejudge.objects.create(contest=scene.contest),
        "question": Clarification.objects.create(
            contest=scene.contest,
            author=ada,
            question="ADAS_QUESTION",
            answer="ADAS_QUESTION",
            answered=timezone.now(),
        ),
        "report": IssueReport.objects.create(author=ada, text="ADAS_REPORT", **on_problem),
        "comment": Comment.objects.create(author=ada, text=f"Spoiler {SECRET}", **on_problem),
    }


def address(name, things, contest=None):
    """Without a contest's id, a contest's page is the featured one's."""
    argument = ROUTES[name][0]
    arguments = argument if isinstance(argument, tuple) else [argument] if argument else []
    args = [things[each].pk if each in things else each for each in arguments]
    if name not in {name for *_, name in CONTEST_PAGES}:
        return reverse(name, args=args)
    return reverse(name, args=[contest, *args]) if contest else reverse(f"featured-{name}", args=args)


def everything(scene, role, things, extra=()):
    """The text of every page, by address."""
    paths = [address(name, things) for name in ROUTES]
    paths += [
        f"/submissions?{query}" for query in ("user=ada", "verdict=AC", "verdict=WA", "problem=sum&user=ada")
    ]
    paths += [f"/archive/sum{end}" for end, *_ in PROBLEM_PAGES] + ["/archive?q=two", "/status?verdict=AC"]
    for submission in scene.contest.submissions.all():
        paths += [f"/submissions/{submission.pk}{part}" for part in ("", "/source", "/hack")]
        paths.append(f"/problems/sum/submit?from={submission.pk}")
    client, pages = scene.client(role), {}
    for path in [*paths, *extra]:
        for each in (path, f"{path}{'&' if '?' in path else '?'}live=1"):
            response = client.get(each)
            pages[each] = f"{response.status_code} {sorted(response.items())} {response.getvalue().decode()}"
    return pages


def test_every_route_is_listed():
    assert {re.sub("^(featured|archive)-", "", each.name) for each in urlpatterns} == set(ROUTES)


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize("contest_id", [None, "test"])
@pytest.mark.slow
def test_every_route_against_every_role(scene, things, method, contest_id):
    def status(role, name):
        response = getattr(scene.client(role), method)(address(name, things, contest_id))
        assert "default-src 'none'" in response["Content-Security-Policy"]
        return LOGIN if response.get("Location", "").startswith("/login") else response.status_code

    found = {name: tuple(status(role, name) for role in ROLES) for name in ROUTES}
    assert found == {name: rule[1 if method == "get" else 2] for name, rule in ROUTES.items()}


@pytest.mark.slow
def test_a_practice_site_has_every_page_and_keeps_its_secrets(scene, things):
    scene.set(created=scene.contest.start, start=None, duration=None, freeze_duration=None, rules="best")
    Comment.objects.update(text="Add them.")
    pages = everything(scene, "ada", things)
    assert SECRET not in "".join(pages.values())
    assert "Add them." in pages["/problems/sum/discussion"]
    assert "✓ 100" in pages["/scoreboard"]
    assert 'name="start"' in scene.text("olga", "/organise/contest")


def test_no_post_passes_without_its_token(scene, things):
    client = scene.client("olga", enforce_csrf_checks=True)
    assert {client.post(address(name, things)).status_code for name in ROUTES} == {403}


@pytest.mark.parametrize(
    ("role", "expected"), [(None, ()), ("bob", ()), ("ada", PRIVATE), ("olga", (*PRIVATE, SECRET))]
)
@pytest.mark.slow
def test_secrets_reach_only_their_owners(scene, things, role, expected):
    text = "".join(everything(scene, role, things).values())
    assert tuple(each for each in (*PRIVATE, SECRET) if each in text) == expected
    assert ("A drawing of the test" in text) == (role == "olga")


def test_a_solver_reads_only_accepted_sources_of_a_problem_open_to_hacks(scene, things):
    scene.submit("bob", 40, "AC")
    right, wrong = (f"/submissions/{things[each].pk}" for each in ("right", "wrong"))
    assert "ADAS_SOURCE" in scene.text("bob", right)
    assert "ADAS_SOURCE" not in scene.text("bob", wrong)
    scene.set(freeze_duration=timedelta(hours=4))
    assert "ADAS_SOURCE" not in scene.text("bob", right)
    scene.set(freeze_duration=None)
    scene.contest.tasks.update(open_to_hacks=False)
    assert "ADAS_SOURCE" not in scene.text("bob", right)


@pytest.mark.parametrize("role", [None, "ada"])
@pytest.mark.slow
def test_nothing_tells_of_a_problem_before_the_start(scene, things, role):
    assert "Sum of two" in scene.text(role, "/")
    scene.go_to(minute=-10)
    for path, text in everything(scene, role, things).items():
        assert "Sum of two" not in text, path
        assert "sum" in path or not re.search(r"\bsum\b", text), path
    assert (
        scene.client("ada").post("/problems/sum/submit", {"source": "1", "language": "python"}).status_code
        == 404
    )
    assert "Sum of two" in scene.text("olga", "/problems/sum")


@pytest.mark.parametrize(("rules", "minute"), [("icpc", 280), ("ioi", 320)])
@pytest.mark.slow
def test_verdicts_after_the_freeze_change_no_public_page(scene, rules, minute):
    scene.set(rules=rules)
    scene.go_to(minute)
    early = scene.submit("bob", 239.99, "AC")
    late = [scene.submit("ada", at) for at in (240, 250, 260)]
    things = {"wrong": late[0], "right": early}
    things |= dict.fromkeys(("hack", "rejudge", "question", "report", "comment"), early)
    things |= dict.fromkeys(("problem", "list", "announcement", "entry", "team"), early)

    def public_view():
        # The clock, and a form's token, differ in any two requests.
        varying = re.compile(r'data-now="[^"]*"|data-until="[^"]*">[\d:]*|token" value="\w+"|Length\', \'\d+')
        pages = [everything(scene, role, things) for role in (None, "bob")]
        return [{path: varying.sub("", text) for path, text in each.items()} for each in pages]

    unjudged = public_view()
    for verdicts in (("AC", "AC", "JE"), ("WA", "CE", "TLE")):
        for submission, verdict in zip(late, verdicts, strict=True):
            scene.judge(submission, result_of(verdict))
        assert public_view() == unjudged
    assert "Wrong answer" in scene.text("ada", f"/submissions/{late[0].pk}")
    scene.set(thawed=timezone.now() - timedelta(seconds=1))
    assert "Wrong answer" in scene.text(None, f"/submissions/{late[0].pk}")
    assert 'class="failed"' in scene.text(None, "/scoreboard")


@pytest.mark.parametrize(
    ("feedback", "shown"),
    [("verdict", []), ("groups", ["hard-group"]), ("tests", ["hard-group", "on test #2"])],
)
def test_feedback_levels(scene, feedback, shown):
    scene.set(feedback=feedback)
    text = scene.text("ada", f"/submissions/{scene.submit('ada', 5, 'WA').pk}")
    assert "Wrong answer" in text
    assert [each for each in ("hard-group", "on test #2") if each in text] == shown
    running = scene.submit("ada", 6)
    running.judgements.update(state="running", progress=["AC", "WA"], tests_total=9)
    assert ("2 of 9 tests" in scene.text("ada", f"/submissions/{running.pk}")) == (feedback == "tests")
    assert "2 of 9 tests" not in scene.text("bob", f"/submissions/{running.pk}")


@pytest.mark.parametrize("minute", [-5, 5])
@pytest.mark.parametrize("visible", [True, False])
def test_a_problem_is_found_by_name_exactly_where_it_is_listed(scene, minute, visible):
    scene.go_to(minute)
    scene.contest.tasks.update(visible=visible)
    for role in ROLES:
        viewer = Viewer(scene.contest, scene.users.get(role))
        expected = scene.task if role == "olga" or (visible and minute > 0) else None
        assert viewer.task(scene.task.name) == viewer.tasks().first() == expected
        assert viewer.task("other") is None


@pytest.mark.parametrize("ending", ["expiry", "deactivation", "new password"])
def test_a_session_ends(scene, ending):
    client = scene.client("ada")
    assert client.get("/account").status_code == 200
    if ending == "expiry":
        Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    else:
        User.objects.update(**{"is_active": False} if ending == "deactivation" else {"password": "other"})
    assert client.get("/account").url.startswith("/login")
