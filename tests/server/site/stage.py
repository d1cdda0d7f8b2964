"""A site with one of everything and a person in every role, at a chosen phase of its contest."""

from datetime import timedelta

from judge.server import participating, tallies, teams
from judge.server.access import Viewer
from judge.server.judging import submitting
from judge.server.models import (
    Announcement,
    Change,
    Clarification,
    Comment,
    Contest,
    Hack,
    IssueReport,
    Judgement,
    Rejudge,
    Site,
    User,
    changing,
)
from tests.server.queue.sums import HACKABLE
from tests.server.site.season import Season
from tests.server.web.scene import SECRET, result_of

PACKAGE = HACKABLE | {
    "problem.yaml": HACKABLE["problem.yaml"].replace("Sum", "THE_TITLE") + "summary: THE_HINT\n",
    "statement.en.md": "Add them.\n",
    "statement.ko.pdf": b"%PDF-1.4",
    "editorial.en.md": "THE_HINT\n",
    "editorial.ko.pdf": b"%PDF-1.4",
    "attachments/tool.py": "print(1)\n",
}
# The contest runs from minute 0 to 100, freezes at 70, and thaws at 120.
MINUTES = {"before": -10, "running": 50, "own window": 25, "frozen": 90, "ended": 110, "thawed": 200}

PUBLIC = None
TEAM = frozenset({"ada", "tom"})  # ada sent everything. In "own window", only they have started
ENTRANTS = TEAM | {"bob"}
JURY = frozenset({"max", "olga"})  # the contest's manager, and an administrator
SETTERS = frozenset({"sam", "olga"})
# vic is in a virtual run where there can be one, and cyd has nothing to do with the contest.
USERS = ENTRANTS | JURY | SETTERS | {"vic", "cyd"}
ALL = USERS | {PUBLIC}
NOBODY = frozenset()


class Stage(Season):
    """`kind` is the contest's entry, "open" or "list", or else "hidden contest" or "private site".

    The verdicts are dictated, so nothing is run. `ids` has the keys of the things that addresses name.
    """

    def __init__(self, folder, monkeypatch, kind, phase):
        super().__init__(None, folder, monkeypatch)
        self.users |= {name: User.objects.create(username=name) for name in ("tom", "max", "sam", "vic")}
        self.task = self.contest(
            "cup",
            files=PACKAGE,
            entry="list" if kind in ("list", "hidden contest") else "open",
            team_size=2,
            window=timedelta(minutes=30) if phase == "own window" else None,
            freeze_duration=timedelta(minutes=30),
            thawed=self.at(120),
        )
        self.ids = {"problem": self.task.problem_id}
        self._enter_people()
        self._send_work()
        self._write_messages()
        if phase == "thawed":
            self.minute = 150
            participating.start_virtual(self.task.contest, self.users["vic"])
        Contest.objects.filter(slug="cup").update(name="THE_CONTEST", public=kind != "hidden contest")
        Site.change(private=kind == "private site")
        self.minute = MINUTES[phase]
        tallies.catch_up_archive()

    def _enter_people(self):
        contest, users = self.task.contest, self.users
        contest.managers.add(users["max"])
        self.task.problem.setters.add(users["sam"])
        team = teams.create_team(users["ada"], "Pair", "Club")
        team.members.add(users["tom"])
        entry = participating.enter(contest, team)
        participating.enter(contest, users["bob"])
        if contest.window:
            participating.start_window(entry)
        self.ids |= {"team": team.pk, "entry": entry.pk, "handle": entry.handle}

    def _send_work(self):
        for self.minute, key, who, verdict, options in [
            (5, "test", "max", "AC", {}),
            (10, "wrong", "ada", "WA", {}),
            (11, "trial", "ada", "WA", {"input": b"THE_TRIAL"}),
            (20, "right", "ada", "AC", {}),
            (80, "frozen", "ada", "TLE", {}),
        ]:
            source = {"a.py": b"THE_SOLUTION" if who == "max" else b"THE_SOURCE"}
            viewer = Viewer(Contest.objects.get(slug="cup"), self.users[who])
            sent = submitting.submit(viewer.user, self.task, source, viewer=viewer, **options)
            with changing(sent.contest_id) as changes:
                sent.judgements.update(**Judgement.result_fields(result_of(verdict, "THE_SOURCE")))
                changes.add(Change.JUDGEMENT, judgement := sent.judgements.get().pk)
            self.ids |= {key: sent.pk, f"{key} judgement": judgement}
        tallies.recount({self.task.problem_id: None})

    def _write_messages(self):
        ada, task, contest = self.users["ada"], self.task, self.task.contest
        asked = {"question": "THE_QUESTION", "answer": "THE_QUESTION", "answered": self.at(-20)}
        hacked = {"target_id": self.ids["right"], "input": b"THE_HACK", "received": self.at(21)}
        made = {
            "announcement": Announcement.objects.create(contest=contest, task=task, text="THE_TITLE"),
            "question": Clarification.objects.create(contest=contest, author=ada, **asked),
            "report": IssueReport.objects.create(task=task, author=ada, text="THE_REPORT"),
            "comment": Comment.objects.create(task=task, author=ada, text="THE_COMMENT"),
            "hack": Hack.objects.create(task=task, hacker=ada, state="failed", message=SECRET, **hacked),
            "rejudge": Rejudge.objects.create(contest=contest),
            "list": ada.problem_lists.create(title="Mine", public=True),
        }
        made["list"].entries.create(problem=task.problem, position=0)
        self.ids |= {key: each.pk for key, each in made.items()}
