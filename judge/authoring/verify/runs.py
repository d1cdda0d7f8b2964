"""Judges the reference solutions. A result is cached until something that affects it changes."""

import math
from functools import partial

from msgspec.structs import replace

from judge.authoring.verify.subject import Subject
from judge.errors import PackageError, ToolError, UsageError
from judge.grading import Options, unmet_expectations
from judge.grading.admission import admit
from judge.grading.time_limit import partial_trials, running_times_s
from judge.model import Frozen, Problem, Program, Solution, SubmissionResult, Verdict

_PATIENCE = 3  # a solution that times out before its expected failure gets this many times the limit


class Run(Frozen):
    solution: Solution
    key: str
    result: SubmissionResult
    cached: bool


class Runs:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._judge = subject, subject.judge
        self.not_run: dict[str, str] = {}  # for each solution that could not be run, the reason
        self.derivation = ""  # how the time limit was calculated, if the solutions' times set it
        # Tests are given as finished data, so editing the main solution keeps the other solutions' results.
        self.problem = self._bare(subject.with_tests(subject.with_data))
        hashed = subject.with_tests(
            lambda test: replace(
                test, input=b"".join(subject.hashes[test.name]), answer=b"", validators=None, constraints={}
            )
        )
        self._hashed = self._bare(hashed)
        self._fingerprints: dict[str, str] = {}

    @staticmethod
    def _bare(problem: Problem) -> Problem:
        return replace(
            problem,
            validators=(),
            constraints={},
            generator=None,
            visualiser=None,
            main_solution=None,
            hashes={},
            time_rule=None,
            text_data=False,
        )

    def run_all(self) -> list[Run]:
        problem, rule = self._subject.problem, self._subject.problem.time_rule
        timed = [each for each in problem.solutions if rule and each.program in rule.solutions]
        runs = self._run_some(timed, self._judge.config.generator_limits.time_s)
        times = [test.time_s for run in runs for test in run.result.tests if test.verdict is not Verdict.TLE]
        for trial in partial_trials(self.problem, rule) if rule else ():
            times += self._times_on_some_tests_s(*trial)
        if rule and times:
            time_s = rule.limit_s(max(times))
            self.derivation = (
                f"{max(times):.3f} s × {rule.multiplier:g}, rounded up, gives the limit of {time_s:g} s"
            )
            self.problem = replace(self.problem, limits=replace(problem.limits, time_s=time_s))
            runs = [
                replace(
                    run,
                    result=replace(run.result, limits=self._judge.limits(self.problem, run.result.language)),
                )
                for run in runs
            ]
        runs += self._run_some([each for each in problem.solutions if each not in timed], None)
        return sorted(runs, key=lambda run: problem.solutions.index(run.solution))

    def _language(self, program: Program) -> str:
        """Returns the program's language, and stores that language's fingerprint. Raises UsageError."""
        language = admit(self.problem, program, self._judge.config).language or ""
        if language not in self._fingerprints:
            self._fingerprints[language] = self._judge.fingerprint(self._hashed, language)
        return language

    def _times_on_some_tests_s(self, part: Problem, program: Program) -> list[float]:
        """Returns no times if the program cannot be judged. Its run on all the tests reports why."""
        options = Options(run_all=True, time_s=self._judge.config.generator_limits.time_s)
        try:
            names = [test.name for test in part.tests()]
            key = self._subject.key("times", self._fingerprints[self._language(program)], program, names)
            times = self._subject.recall(key, list[float])
            times = times or running_times_s(partial(self._judge.run, options=options), part, program)
        except (ToolError, UsageError):
            return []
        if times:
            self._subject.remember(key, times)
        return times

    def _run_some(self, solutions: list[Solution], time_s: float | None) -> list[Run]:
        runs = self._subject.each(
            "Judging the solutions", lambda each: self._run(each, time_s), solutions, in_slot=False
        )
        return [run for run in runs if run is not None]

    def _run(self, solution: Solution, time_s: float | None) -> Run | None:
        subject, program = self._subject, solution.program
        try:
            language = self._language(program)
            limit_s = time_s or self._judge.limits(self.problem, language).time_s
            # What is expected decides how many tests run. A set's order differs between processes.
            wanted = [(sorted(rule.required), rule.message, rule.tests) for rule in solution.expectations]
            key = subject.key("run", self._fingerprints[language], program, limit_s, wanted)
            if result := subject.recall(key, SubmissionResult):
                return Run(solution, key, result, cached=True)
            return Run(solution, key, self._judged(solution, time_s), cached=False)
        except PackageError:
            raise
        except UsageError as error:
            cause = str(error).removeprefix(f"{program.name}: ")
            is_unknown = program.language is not None and program.language not in self._judge.config.languages
            self.not_run[program.name] = "the language is not in config.yaml" if is_unknown else cause
            return None

    def _judged(self, solution: Solution, time_s: float | None) -> SubmissionResult:
        """Runs every test, except that after a time-out it skips those that cannot change the score."""
        # Tests that run beside the first time-out are wasted, so other solutions get half of the cores.
        is_slow = any(Verdict.TLE in rule.required for rule in solution.expectations)
        jobs = math.ceil(self._judge.slots.count / 2) if is_slow else None
        options = Options(run_all=True, stop_at_timeout=True, jobs=jobs, time_s=time_s)
        result = self._judge.run(self.problem, solution.program, options)
        if len(result.tests) < len(self.problem.tests()) and _may_hide_in_the_rest(solution, result):
            result = self._judge.run(self.problem, solution.program, replace(options, stop_at_timeout=False))
        if _may_need_more_time(solution, result):
            patient = replace(options, time_s=result.limits.time_s * _PATIENCE)
            again = self._judge.run(self.problem, solution.program, patient)
            if not unmet_expectations(solution, again):
                result = replace(again, limits=result.limits)
        return replace(result, tests=tuple(replace(test, evidence=None) for test in result.tests))


def _may_hide_in_the_rest(solution: Solution, result: SubmissionResult) -> bool:
    """Whether the skipped tests could still give the solution its expected result."""
    if result.verdict in (Verdict.CE, Verdict.JE):
        return False
    return bool(unmet_expectations(solution, result)) and not unmet_expectations(
        for_any_tests(solution), result
    )


def _may_need_more_time(solution: Solution, result: SubmissionResult) -> bool:
    """Whether an allowed time-out may have come before the failure that the solution should show."""
    required = {verdict for rule in solution.expectations for verdict in rule.required}
    verdicts = {test.verdict for test in result.tests}
    is_pending = bool(required) and Verdict.TLE in verdicts and not required & verdicts
    return is_pending and _may_hide_in_the_rest(solution, result)


def for_any_tests(solution: Solution) -> Solution:
    """The solution with only those expectations that must hold on any subset of the tests."""
    rules = (
        replace(
            rule, required=frozenset(), score=None, message=None, overall=frozenset(), below_full_score=False
        )
        for rule in solution.expectations
    )
    return replace(solution, expectations=tuple(rules))
