"""Collects a class's work from its download: who is in the class, and which programs count for whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from itertools import chain

from msgspec.structs import replace

from judge.classroom.assignment import Assignment
from judge.classroom.download import Context, Download, HandIn, Platform, Sender, Unplaced
from judge.classroom.people import Directory, Person, unique_names
from judge.classroom.placing import place
from judge.classroom.rules import Attempt, Policy, Terms, eligible, is_past_cutoff
from judge.classroom.senders import Credit, match_senders, people_from
from judge.model import Problem
from judge.naming import fold, natural_order, storable, tidy
from judge.records.batch import Entry
from judge.standings.logs.times import parse_start

_NAMES_SHOWN = 10


class ClassWork:
    """An attempt's id is the place of its entry in `entries`. The other maps are by student's id."""

    def __init__(
        self,
        context: Context,
        platform: Platform | None,
        download: Download,
        assignment: Assignment,
        weights: dict[str, Fraction | None],
        file_name: str,
    ) -> None:
        self._context, self._assignment = context, assignment
        self.platform, self.platform_id = platform, platform.id if platform else ""
        title = assignment.spec.title or download.title
        self.roster = roster = context.roster
        self.column = roster.column(assignment.spec.column, [title]) if roster else None
        if roster and self.column and roster.has_many_assignments:
            title = title or self.column.title
        self.title = tidy(storable(title or file_name))
        own_people = {} if context.roster else people_from(download.hand_ins)
        self._directory = context.directory if context.roster else Directory(own_people.values())
        self.people = list(self._directory.people.values())
        self.names = unique_names(self.people)
        self._groups = assignment.groups(self._directory)
        self._submitted = assignment.submitted(self._directory)
        self._credits = self._match(download.hand_ins, own_people)

        self.unplaced = list(context.strays)
        self.own_unplaced: dict[str, list[Unplaced]] = defaultdict(list)
        self.undecided: dict[str, str] = {}  # the reason why a student's total must stay open
        self.attempts: dict[str, list[Attempt]] = defaultdict(list)
        self._found: list[Entry] = []
        self._garbled: list[str] = []
        for hand_in in download.hand_ins:
            self._add(hand_in)

        names = weights or sorted({entry.problem.name for entry in self._found}, key=natural_order)
        self.problems: dict[str, Problem] = {name: context.catalogue.load(name) for name in names}
        points = {name: each.root.max_score for name, each in self.problems.items()}
        points |= {name: weight for name, weight in weights.items() if weight is not None}
        self.policy = Policy(
            points=points, due=assignment.due, late=assignment.late, counted=assignment.counted
        )
        self.is_empty = not self._found
        given = {} if self.is_empty else assignment.terms(self._directory, list(points))
        self.terms = {person.id: given.get(person.id, Terms()) for person in self.people}
        self.entries = self._keep_eligible()

    def _match(self, hand_ins: Sequence[HandIn], own_people: dict[Sender, Person]) -> dict[Sender, Credit]:
        aliases = self._groups | self._assignment.aliases(self._directory)
        if self.roster is None:
            return {
                sender: Credit(aliases.get(fold(sender.name), [person]))
                for sender, person in own_people.items()
            }
        senders = (sender for hand_in in hand_ins for sender in hand_in.senders)
        is_own = self.platform is not None and self.roster.platform == self.platform_id
        return match_senders(senders, self._directory, aliases, is_own_roster=is_own)

    def _add(self, hand_in: HandIn) -> None:
        owners: dict[str, Person] = {}
        for credit in map(self._credits.__getitem__, hand_in.senders):
            if credit.doubt:
                self.unplaced.append(Unplaced(hand_in.shown, credit.doubt))
                self.undecided |= {person.id: credit.doubt for person in credit.people}
            else:
                groups = [group for group in self._groups.values() if set(credit.people) & set(group)]
                owners |= {person.id: person for person in chain(credit.people, *groups)}
        if not owners:
            return
        placed = place(
            self._context, hand_in, from_platform=bool(self.platform), encoding=self._assignment.encoding
        )
        self._garbled += placed.garbled
        for refusal in placed.unplaced:
            self._refuse(refusal, list(owners))
        if hand_in.is_undecided:
            self.undecided |= dict.fromkeys(owners, "a file could be for either of two problems")
        who = ", ".join(sorted(self.names[id] for id in owners))
        times = {id: self._when(hand_in, person) for id, person in owners.items()}
        group_time = next(filter(None, times.values()), None)  # a roster may give it for one member only
        for entry in placed.entries:
            attempt = Attempt(str(len(self._found)), entry.problem.name, marked_late=hand_in.marked_late)
            for id, when in times.items():
                self.attempts[id].append(replace(attempt, when=when or group_time))
            self._found.append(replace(entry, who=who))

    def _when(self, hand_in: HandIn, person: Person) -> datetime | None:
        """The download's time is the best. The teacher's comes next, and then the roster's."""
        when = hand_in.when or self._submitted.get(person.id)
        if when is None and self.roster and self.column and self._assignment.due:
            with suppress(ValueError):  # `warnings` tells whose time is unknown
                when = parse_start(self.roster.submitted(person, self.column))
        return self._assignment.in_zone(when) if when and when.year > 1970 else None

    def _refuse(self, refusal: Unplaced, owners: Sequence[str]) -> None:
        self.unplaced.append(replace(refusal, student=owners[0]))
        for id in owners:
            self.own_unplaced[id].append(refusal)

    def _keep_eligible(self) -> dict[str, Entry]:
        """Drops the attempts that cannot count, and returns the entries that are left, by attempt's id."""
        for id, attempts in self.attempts.items():
            for attempt in attempts:
                if is_past_cutoff(self.policy, self.terms[id], attempt):
                    file = self._found[int(attempt.id)].program.name
                    self._refuse(Unplaced(file, "it was handed in after the cut-off"), [id])
            attempts[:] = eligible(self.policy, self.terms[id], attempts)
        wanted = {attempt.id for attempts in self.attempts.values() for attempt in attempts}
        return {str(at): entry for at, entry in enumerate(self._found) if str(at) in wanted}

    def by_platform_id(self) -> dict[str, Person]:
        """The students whose id on the download's platform is known, from its roster or from their files."""
        found = {
            sender.platform_id: credit.people[0]
            for sender, credit in self._credits.items()
            if len(credit.people) == 1 and not credit.doubt and not self._directory.in_group(sender.name)
        }
        if self.roster and self.roster.platform == self.platform_id:
            found = {person.platform_id: person for person in self.people}
        return {id: person for id, person in found.items() if id}

    def warnings(self) -> Iterator[str]:
        yield from self._context.warnings
        unused = [name for name in self._context.catalogue.own_names if name not in self.problems]
        if unused and not self._context.problems:
            yield (
                f"these problems do not count, as nobody handed them in: {listed(unused)}. "
                "To count them as zeros, name each of the assignment's problems with --problem"
            )
        for name, problem in self.problems.items():
            yield from (f"{name}: {warning}" for warning in problem.warnings)
        plain = [name for name, each in self.problems.items() if each.format == "plain" and each.tests()[1:]]
        if plain:
            yield (
                f"{listed(plain)}: one failed test costs all the points. For partial credit, "
                "put `scoring: each` in a file named problem.yaml in each problem's folder"
            )
        for id, attempts in self.attempts.items():
            for (name, when), count in Counter((each.problem, each.when) for each in attempts).items():
                if count > 1:
                    own = (each.id for each in attempts if (each.problem, each.when) == (name, when))
                    files = ", ".join(self.entries[each].program.name for each in own)
                    yield f"{self.names[id]} has {count} submissions for {name}, and the best counts: {files}"
        if self._garbled:
            yield (
                f"these sources are not UTF-8, so they may fail to compile: {listed(self._garbled)}. "
                "Name their encoding, as in --encoding cp949"
            )
        yield from self._sender_warnings()
        yield from self._time_warnings()

    def _sender_warnings(self) -> Iterator[str]:
        for doubt in dict.fromkeys(credit.doubt for credit in self._credits.values() if credit.doubt):
            yield f"{doubt}, so it is not graded. Say whose it is under `aliases` in an assignment file"
        if self.platform_id != "canvas" or self.roster is None:
            return
        grouped = {person for group in self._groups.values() for person in group}
        for sender, credit in self._credits.items():
            if not credit.doubt and not {*self._directory.named(sender.name), *grouped} & set(credit.people):
                yield (
                    f"'{sender.name}' may be a group, of which Canvas names only {credit.people[0].name}. "
                    "List the members under `groups` in an assignment file"
                )

    def _time_warnings(self) -> Iterator[str]:
        late = self.policy.late
        if not (late.percent or late.cutoff):
            return
        untimed = {id: own for id, own in self.attempts.items() if any(each.when is None for each in own)}
        advice = "Give the times under `submitted` in an assignment file"
        if self.platform_id == "canvas":
            if marked := [self.names[id] for id, own in untimed.items() if any(a.marked_late for a in own)]:
                yield (
                    f"Canvas marks work as late but does not say how late: {listed(marked)}. It loses the "
                    f"least that is certain: one period, or nothing with grace or an extension. {advice}"
                )
        elif untimed:
            names = listed([self.names[id] for id in untimed])
            yield f"the time of handing in is unknown, so the work counts as on time, for: {names}. {advice}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return "; ".join(names[:_NAMES_SHOWN]) + more
