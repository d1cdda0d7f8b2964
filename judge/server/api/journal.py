"""The lines of one role's event feed.

A role is the public or the organisers. New lines come from comparing what the role may see now with what it
was last sent. So a hidden change leaves no trace, not even a gap in the tokens, and a thaw or a rejudge needs
no code of its own.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2s
from typing import Any

import msgspec
from django.db.models import Q, QuerySet

from judge.server.access import Viewer
from judge.server.api import activity, configuration, scoreboard
from judge.server.api.shapes import Objects
from judge.server.judging.availability import site_languages
from judge.server.models import Change, Contest, Event, Judgement, Role, Site, Submission, User
from judge.server.standings import definition, with_board

# An object comes after those that it refers to.
_ORDER = (
    *("contest", "judgement-types", "languages", "problems", "organizations", "teams"),
    *("submissions", "judgements", "clarifications", "awards"),
)
_MOST_EVENTS = 5000  # beyond this, reading everything afresh is as quick
_MARK_BYTES = 6


class Journal:
    def __init__(self, contest_id: int, *, for_organisers: bool) -> None:
        self.lines: list[bytes] = []  # it only grows; the lines of a deleted object are left empty
        self.is_complete = False  # the last line says that no updates will follow
        self.is_open_to_all = False  # anyone may follow it, as of the last refresh
        self._contest_id = contest_id
        self._reader = User(pk=0, role=Role.ORGANISER) if for_organisers else None
        self._lock = threading.Lock()
        self._marks = bytearray()  # for each line, a hash of it and all before it
        self._told: dict[str, dict[str | None, tuple[int, ...]]] = defaultdict(dict)  # the lines of each id
        self._revision = 0
        self._basis: object = None
        self._clock: object = None

    def position_after(self, token: str) -> int | None:
        number = token.partition("-")[0]
        if not (number.isascii() and number.isdecimal() and len(number) < 12):
            return None
        return (
            int(number) + 1 if int(number) < len(self.lines) and self._token(int(number)) == token else None
        )

    def refresh(self) -> None:
        with self._lock:
            viewer = Viewer(with_board(Contest.objects.get(pk=self._contest_id)), self._reader)
            contest, state = viewer.contest, configuration.state(viewer)
            self.is_open_to_all = self._reader is None and contest.public and not Site.current().private
            languages = list(site_languages())  # a new worker may add some, which logs no event
            if (clock := (contest.revision, state, languages)) == self._clock:
                return
            # If any of these changes, every object may be affected, so all are read again.
            basis = (viewer.sees_problems, viewer.hidden_from, viewer.window, definition(contest), languages)
            events = Event.objects.filter(contest=contest, id__gt=self._revision)
            afresh = basis != self._basis or events[_MOST_EVENTS:].exists()
            found, stale = self._read(viewer, None if afresh else events)
            before = len(self.lines)
            if not state["thawed"] and not state["finalized"]:
                self._tell("contest", None, found["contest"][0])
                self._tell("state", None, state)
            for kind in _ORDER:
                for each in found.get(kind, ()):
                    self._tell(kind, None if kind == "contest" else each["id"], each)
            for kind in reversed(_ORDER[1:]):
                if kind in found:
                    self._delete(kind, set(stale.get(kind, self._told[kind])), found[kind])
            # Clients take `thawed` and `finalized` to mean that all results are in, so those come last.
            self._tell("state", None, state, again=bool(state["end_of_updates"]) and len(self.lines) > before)
            self.is_complete = bool(state["end_of_updates"])
            self._revision, self._basis, self._clock = contest.revision, basis, clock

    def _read(
        self, viewer: Viewer, events: QuerySet[Event] | None
    ) -> tuple[dict[str, Objects], dict[str, Iterable[str]]]:
        """The objects that the events may have changed, by kind. Without `events`, all objects.

        For a kind that is read only in part, it also gives the ids that were looked at. An object is read
        before those that it refers to, so that they exist even if the database changes meanwhile.
        """

        def happened(*kinds: Change) -> bool:
            return events is None or events.filter(kind__in=kinds).exists()

        found: dict[str, Objects] = {"awards": scoreboard.awards(viewer)}
        stale: dict[str, Iterable[str]] = {}
        if happened(Change.CLARIFICATION, Change.ANNOUNCEMENT, Change.ENTRANT):
            found["clarifications"] = activity.clarifications(viewer)
        among = activity.listed(viewer)
        if events is not None:
            touched = _touched(viewer, events)
            among = among.filter(pk__in=touched)
            stale["submissions"] = map(str, touched)
            judged = Judgement.objects.filter(submission__in=touched).values_list("pk", flat=True)
            stale["judgements"] = map(str, list(judged))
        found["judgements"] = activity.judgements(viewer, among)
        found["submissions"] = activity.submissions(viewer, among)
        if happened(Change.ENTRANT):
            found["teams"] = configuration.teams(viewer)
            found["organizations"] = configuration.organizations(viewer)
        if redefined := happened(Change.TASK, Change.CONTEST):
            found["problems"] = configuration.problems(viewer)
            found["judgement-types"] = configuration.judgement_types(viewer)
        if redefined or any(
            each["language_id"] not in self._told["languages"] for each in found["submissions"]
        ):
            found["languages"] = configuration.languages(viewer)
        found["contest"] = [configuration.contest(viewer.contest)]
        return found, stale

    def _tell(self, kind: str, id: str | None, data: object, *, again: bool = False) -> None:
        event = msgspec.json.encode({"type": kind, "id": id, "data": data})[:-1]
        places = self._told[kind].get(id, ())
        if places and self.lines[places[-1]].startswith(event) and not again:
            return
        place = len(self.lines)
        self._marks += blake2s(self._marks[-_MARK_BYTES:] + event, digest_size=_MARK_BYTES).digest()
        self.lines.append(b'%b,"token":"%b"}\n' % (event, self._token(place).encode()))
        self._told[kind][id] = (*places, place)
        if kind == "state":  # an earlier `end_of_updates` would make a new reader stop too soon
            for earlier in places:
                if b'"end_of_updates":null' not in self.lines[earlier]:
                    self.lines[earlier] = b""

    def _delete(self, kind: str, ids: set[Any], kept: Objects) -> None:
        """Announces deletions, and blanks the objects' earlier lines so that new readers never see them."""
        for id in sorted((ids & self._told[kind].keys()) - {each["id"] for each in kept}, key=str):
            self._tell(kind, id, None)
            for place in self._told[kind].pop(id)[:-1]:
                self.lines[place] = b""

    def _token(self, place: int) -> str:
        return f"{place}-{self._marks[place * _MARK_BYTES : (place + 1) * _MARK_BYTES].hex()}"


def _touched(viewer: Viewer, events: QuerySet[Event]) -> list[int]:
    """The submissions that the events may have changed. A score depends on the team's earlier ones."""

    def changed(kind: Change) -> QuerySet[Event, int]:
        return events.filter(kind=kind).values_list("object_id", flat=True)

    judged = Judgement.objects.filter(pk__in=changed(Change.JUDGEMENT)).values("submission")
    direct = Submission.objects.filter(Q(pk__in=changed(Change.SUBMISSION)) | Q(pk__in=judged))
    found = set(direct.values_list("pk", flat=True))
    entrant = "user" if viewer.contest.is_archive else "participation"
    moved = Submission.objects.filter(contest=viewer.contest, **{f"{entrant}__in": changed(Change.ENTRANT)})
    found |= set(moved.values_list("pk", flat=True))
    if found and configuration.is_scored(viewer):
        found |= set(
            Submission.objects.filter(activity.of_same_teams(viewer, direct)).values_list("pk", flat=True)
        )
    return sorted(found)
