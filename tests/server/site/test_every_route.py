"""Every page and API route, against every role, in every phase of a contest. Courses have their own table."""

import gc
import re
from typing import NamedTuple

import pytest
from django.db import transaction
from django.urls import URLPattern, get_resolver, reverse

from judge.server import urls
from judge.server.api.reading import COLLECTIONS
from tests.server.api.scene import upload
from tests.server.site.stage import ALL, ENTRANTS, JURY, MINUTES, NOBODY, PUBLIC, SETTERS, TEAM, USERS, Stage
from tests.server.web.scene import SECRET

SITUATIONS = [
    *(("list", phase) for phase in MINUTES),
    *(("open", phase) for phase in ("before", "running")),
    *(("hidden contest", phase) for phase in ("running", "thawed")),
    ("private site", "thawed"),
]
# These routes have no contest or problem to show, so no phase can change them. They are tried where the most
# is secret, and on a private site. The frame that their pages share with the rest is seen in every situation.
OF_NO_CONTEST = {
    *("asset", "language", "login", "logout", "register", "confirm-mail", "lost-password", "new-password"),
    *("account", "organise-site", "organise-users", "organise-new-contest"),
    *("organise-user", "teams", "team", "team-accept", "team-leave"),
    *("team-submission", "api:openapi-json", "api:information"),
}
FOR_ALL_ROUTES = {("hidden contest", "running"), ("private site", "thawed")}
BODIES = {
    "api:submit": {"problem_id": "sum", "files": upload({"a.py": "1"})},
    "api:clarify": {"text": "Hello"},
    "api:set_times": {"id": "cup"},
}


class Audiences:
    """Who may know of what, as the manual says it."""

    def __init__(self, kind, phase):
        self.is_open = kind in ("open", "private site")
        self.has_ended, self.is_frozen = phase in ("ended", "thawed"), phase in ("frozen", "ended")
        self.is_released = is_released = phase == "thawed" and kind != "hidden contest"
        self.site = USERS if kind == "private site" else ALL
        self.contest = JURY | ENTRANTS if kind == "hidden contest" else self.site
        let_in = self.contest if self.has_ended or self.is_open else ENTRANTS
        self.problem = JURY | {"before": NOBODY, "own window": TEAM}.get(phase, let_in)
        self.archive = SETTERS | (self.site if is_released else NOBODY)
        self.replaying = replaying = {"vic"} if is_released else NOBODY
        self.owners = JURY | TEAM & self.problem
        self.after_thaw = self.problem - replaying if phase == "thawed" else NOBODY
        self.talkers = self.problem - replaying if self.has_ended else NOBODY
        self.archive_talkers = self.archive - replaying if self.has_ended or phase == "before" else NOBODY


class Rule(NamedTuple):
    known_to: frozenset  # the others get 404
    get: frozenset | None = ALL  # of those, who is not refused with 403; None where there is no such method
    post: frozenset | None = None
    key: str = ""  # in `Stage.ids`, or else the last part of the address itself


def each_of(names, rule):
    return dict.fromkeys(names.split(), rule)


def page_rules(who):
    def problem_pages(prefix, readers, talkers, hinted):
        rules = {
            **each_of("problem statement-pdf editorial attachment hacks", Rule(readers)),
            **each_of("submit issues", Rule(readers, USERS, USERS)),
            "editorial-pdf": Rule(readers, hinted),
            "discussion": Rule(readers, ALL, talkers & USERS),
        }
        return {prefix + name: rule for name, rule in rules.items()}

    def organising(key=""):
        return Rule(who.contest, JURY, JURY, key)

    hackers = NOBODY if who.is_frozen else who.owners
    return {
        **each_of("asset language health team-submission", Rule(ALL)),
        **each_of("login register", Rule(ALL, ALL, ALL)),
        "logout": Rule(ALL, None, ALL),
        "metrics": Rule(ALL, {"olga"}),
        **each_of("confirm-mail lost-password new-password", Rule(NOBODY)),  # there is no mail server
        **each_of("archive contests ranking profile status", Rule(who.site)),
        "inbox": Rule(USERS),
        **each_of("account teams", Rule(USERS, USERS, USERS)),
        "team": Rule(TEAM, TEAM, TEAM, "team"),
        **each_of("team-accept team-leave", Rule(TEAM, None, TEAM, "team")),
        "lists": Rule(who.site, ALL, USERS),
        "list": Rule(who.site, key="list"),
        "list-edit": Rule(USERS, {"ada", "olga"}, {"ada", "olga"}, "list"),
        "setting": Rule(USERS, JURY | SETTERS, JURY | SETTERS),
        **each_of(
            "organise-site organise-users organise-user organise-new-contest", Rule(USERS, {"olga"}, {"olga"})
        ),
        **problem_pages("archive-", who.archive, who.archive_talkers, SETTERS | who.archive_talkers),
        "archive-submit": Rule(who.archive, USERS, USERS - who.replaying),
        "numbered": Rule(who.archive, key="problem"),
        "solvers": Rule(who.archive),
        "manage": Rule(who.archive, SETTERS, SETTERS),
        "list-add": Rule(who.archive, None, USERS),
        **each_of("contest problems scoreboard ratings submissions news", Rule(who.contest)),
        "clarifications": Rule(who.contest, ALL, USERS),
        "enter": Rule(who.contest, USERS, USERS if who.is_open else NOBODY),
        "virtual": Rule(who.contest, USERS, USERS),
        **each_of("start leave", Rule(who.contest, None, USERS)),
        **problem_pages("", who.problem, who.talkers, JURY | who.after_thaw),
        "submission": Rule(who.problem, key="wrong"),
        "source": Rule(who.problem, who.owners, key="wrong"),
        "challenge": Rule(who.problem, hackers, hackers, "right"),
        "hack": Rule(who.problem, key="hack"),
        "delete-comment": Rule(JURY | who.talkers, None, JURY | {"ada"}, "comment"),
        **each_of("organise organise-results organise-export organise-issues", Rule(who.contest, JURY)),
        **each_of("organise-contest organise-problems organise-problem", organising()),
        **each_of("organise-entrants organise-rejudges", organising()),
        "organise-entrant": organising("entry"),
        "organise-announcement": organising("announcement"),
        "organise-rejudge": organising("rejudge"),
        "organise-answer": organising("question"),
        "organise-reply": Rule(who.contest, None, JURY, "report"),
        "organise-unfreeze": Rule(who.contest, None, JURY),
    }


def api_rules(who):
    lists = " ".join(f"list_{name.replace('-', '_')}" for name in COLLECTIONS)
    rules = {
        **each_of("openapi-json information", Rule(ALL)),
        "contests": Rule(who.site),
        **each_of(f"contest access state standings event_feed {lists}", Rule(who.contest)),
        "account": Rule(who.contest & USERS),
        "get_account": Rule(JURY | {"ada"}, key="ada"),
        "get_judgement_type": Rule(who.contest, key="AC"),
        "get_language": Rule(who.contest, key="python3"),
        "get_group": Rule(NOBODY, key="any"),
        "get_organization": Rule(who.contest, key="organization"),
        "get_team": Rule(who.contest, key="handle"),
        "get_award": Rule(who.contest, key="winner"),
        "get_problem": Rule(who.problem, key="sum"),
        "get_submission": Rule(who.problem, key="wrong"),
        "get_judgement": Rule(who.owners | who.after_thaw, key="frozen judgement"),
        "get_run": Rule(who.owners, key="run"),
        "get_clarification": Rule(JURY | TEAM, key="asked"),
        **each_of("files outcome", Rule(who.problem, who.owners, key="wrong")),
        "submit": Rule(who.contest, None, who.problem & USERS),
        "clarify": Rule(who.contest, None, USERS),
        "set_times": Rule(who.contest, None, JURY),
    }
    return {f"api:{name}": rule for name, rule in rules.items()}


def secrets_of(who):
    """Who may come across each marker, on any page or in any reply."""
    return {
        "THE_CONTEST": who.contest,
        "THE_TITLE": who.problem | who.archive,
        "THE_HINT": JURY | SETTERS | who.after_thaw,
        "THE_COMMENT": JURY | who.talkers | (SETTERS if who.contest >= USERS else NOBODY),
        "THE_QUESTION": JURY | TEAM,
        "THE_SOURCE": who.owners,
        "THE_REPORT": JURY | who.owners - {"tom"},
        "THE_HACK": JURY | who.owners - {"tom"},
        "THE_SOLUTION": JURY,
        SECRET: JURY | (SETTERS if who.is_released else NOBODY),  # the archive names the hardest tests
    }


def patterns():
    """By name. A contest's page stands for its twin that leaves the contest out of the address."""
    found = {}
    for part in get_resolver(urls).url_patterns:
        if isinstance(part, URLPattern):
            found[part.name] = part
        elif "courses" not in part.urlconf_name.__name__:
            prefix = f"{part.namespace}:" if part.namespace else ""
            found |= {prefix + each.name: each for each in part.url_patterns if each.name}
    del found["api:api-root"]  # it has the address of `information`, which comes first
    return {name: each for name, each in found.items() if name.removeprefix("featured-") == name}


def address(stage, name, pattern, rule):
    key = stage.ids.get(rule.key, rule.key or 1)
    known = {"contest_id": "cup", "username": "ada", "code": "en", "pk": key, "id": key}
    known["name"] = "site.css" if name == "asset" else "sum"
    known["file"] = "results.csv" if name == "organise-export" else "tool.py"
    query = {"language": "ko"} if name.endswith("pdf") else {"stream": "false"} if "feed" in name else {}
    return reverse(name, kwargs={each: known[each] for each in pattern.pattern.converters}, query=query)


def post(client, name, path):
    """A page gets an empty form. Whatever it changes is undone."""
    send = client.patch if name == "api:set_times" else client.post
    cookies = client.cookies.copy()
    with transaction.atomic():
        response = send(path, BODIES[name], "application/json") if name in BODIES else send(path)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def outcome(name, response):
    if response.status_code == 401 or ("login" not in name and response.get("Location", "")[:6] == "/login"):
        return "login"
    return "let in" if response.status_code in (200, 201, 302, 400, 409) else response.status_code


def test_every_route_has_a_rule():
    who = Audiences("open", "running")
    assert set(patterns()) == page_rules(who).keys() | api_rules(who).keys()


def roles_in(kind, phase):
    """Those to whom this situation is not the same as another one."""
    roles = ALL if phase == "thawed" else ALL - {"vic"}  # until vic has a virtual run, vic is another cyd
    # Open entry and a private site concern outsiders. bob and max stand for the entrants and the jury.
    return roles - TEAM - {"olga"} if kind in ("open", "private site") else roles


@pytest.fixture
def rare_collections():
    """At its usual pace, the garbage collector would take a tenth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*usual)


@pytest.mark.parametrize(("kind", "phase"), SITUATIONS)
@pytest.mark.slow
def test_every_route_against_every_role(db, rare_collections, tmp_path, monkeypatch, kind, phase):
    stage, who = Stage(tmp_path, monkeypatch, kind, phase), Audiences(kind, phase)
    stage.ids |= {"run": f"{stage.ids['wrong judgement']}-1", "asked": f"q{stage.ids['question']}"}
    stage.ids["organization"] = stage.api("olga", "cup/organizations")[0]["id"]
    rules = page_rules(who) | api_rules(who)
    paths = {name: address(stage, name, pattern, rules[name]) for name, pattern in patterns().items()}
    others = [f"/submissions/{stage.ids[key]}" for key in ("test", "trial", "frozen")]
    others += ["/archive?q=add", "/status?verdict=AC", "/contests/cup/submissions?user=ada&live=1"]
    others += [f"/api/contests/practice/{end}" for end in ("problems", "event-feed?stream=false")]
    others += [f"/contests/cup/problems/sum/submit?from={stage.ids['test']}"]

    if (kind, phase) not in FOR_ALL_ROUTES:
        rules = {name: rule for name, rule in rules.items() if name not in OF_NO_CONTEST}

    roles, faults, readers = roles_in(kind, phase), [], {marker: set() for marker in secrets_of(who)}
    for role in roles:
        client = stage.client(role)
        bodies = [client.get(path).getvalue() for path in others]
        for name, rule in rules.items():
            for method, allowed in (("get", rule.get), ("post", rule.post)):
                if allowed is None:
                    continue
                path = paths[name]
                response = client.get(path) if method == "get" else post(client, name, path)
                bodies.append(response.getvalue())
                expected = 404 if role not in rule.known_to else "let in" if role in allowed else 403
                found = outcome(name, response)
                if found != expected and not (role is PUBLIC and found == "login" and expected != "let in"):
                    faults.append(f"{role}: {method} {path} gave {found}, not {expected}")
        text = b"".join(bodies).decode(errors="replace")
        for marker in set(re.findall("|".join(readers), text)):
            readers[marker].add(role)
    for marker, audience in secrets_of(who).items():
        faults += [f"{role} must not see {marker}" for role in readers[marker] - audience]
        faults += [f"{role} never saw {marker}" for role in audience & roles - readers[marker]]
    assert not faults, "\n".join(faults)
