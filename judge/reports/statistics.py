"""Counts the verdicts, the fastest solutions and the hardest tests of one problem."""

from collections import Counter
from collections.abc import Iterable

from judge.model import Frozen, SubmissionResult, Verdict

_LISTED = 5


class Attempt(Frozen):
    id: str  # of the submission, for the link to its page
    who: str
    result: SubmissionResult


class HardTest(Frozen):
    name: str
    failed: int
    judged: int


class Source(Frozen):
    id: str  # of the submission
    who: str
    language: str
    size_bytes: int


class Statistics(Frozen):
    submissions: int
    tried: int  # this and `solved` count people
    solved: int
    verdicts: tuple[tuple[Verdict, int], ...]  # the commonest first
    fastest: tuple[Attempt, ...]  # each person's fastest accepted submission
    hardest: tuple[HardTest, ...]  # may name secret tests, so contestants must not see them
    shortest: tuple[Source, ...] = ()  # each person's shortest accepted source, where sizes are known


def problem_statistics(attempts: Iterable[Attempt]) -> Statistics:
    ordered = sorted(attempts, key=lambda each: (each.result.time_s, each.result.memory_mib, each.id))
    fastest: dict[str, Attempt] = {}
    judged, failed = Counter[str](), Counter[str]()
    for attempt in ordered:
        if attempt.result.verdict is Verdict.AC:
            fastest.setdefault(attempt.who, attempt)
        for test in attempt.result.tests:
            judged[test.name] += 1
            failed[test.name] += test.verdict not in (Verdict.AC, Verdict.JE)
    verdicts = Counter(attempt.result.verdict for attempt in ordered)
    hardest = sorted(+failed, key=lambda name: (-failed[name], name))[:_LISTED]
    return Statistics(
        submissions=len(ordered),
        tried=len({attempt.who for attempt in ordered}),
        solved=len(fastest),
        verdicts=tuple(sorted(verdicts.items(), key=lambda each: (-each[1], each[0]))),
        fastest=tuple(fastest.values())[:_LISTED],
        hardest=tuple(HardTest(name, failed[name], judged[name]) for name in hardest),
    )
