"""The Judge class, through which the commands, the Python API and the server all judge submissions."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from judge import __version__, cache
from judge.checking import Toolbox, validate_input
from judge.config import Config, load_config
from judge.errors import JudgeError, PackageError, ToolError, UsageError, describe_error
from judge.execution.waiting import awaited
from judge.grading.admission import OUTPUTS, admit, check_size
from judge.grading.evidence import draw
from judge.grading.graders import grader_for
from judge.grading.options import Listener, Options, Progress, Stage, ignore
from judge.grading.outputs import OutputGrader
from judge.grading.schedule import Cancellation, Schedule, workers
from judge.grading.scoring import GroupScore, group_result, innermost
from judge.grading.selection import apply_options
from judge.grading.slots import Slots, default_jobs
from judge.grading.tally import tally
from judge.grading.time_limit import derive_time_s
from judge.languages import CompileError
from judge.languages.debug import debug_limits
from judge.model import (
    MIB,
    Content,
    Limits,
    Problem,
    Program,
    SubmissionResult,
    TestCase,
    TestResult,
    Verdict,
    judge_error_result,
)
from judge.sandbox import Level, Sandbox, raise_limits
from judge.testdata import TestStore, clean_text


class Judge:
    """Safe to share between threads. At most `jobs` programs run at once, over all threads."""

    def __init__(
        self, config: Config | None = None, sandbox: Level | None = None, jobs: int | None = None
    ) -> None:
        self.config = config or load_config()
        self.slots = Slots(jobs or default_jobs())
        self.toolbox = Toolbox(self.config, Sandbox(sandbox))

    @property
    def level(self) -> Level:
        return self.toolbox.sandbox.level

    def close(self) -> None:
        """Ends every run in flight."""
        self.toolbox.close()
        cache.trim(self.config.cache_limit_mib * MIB)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(
        self, problem: Problem, program: Program, options: Options | None = None, listen: Listener = ignore
    ) -> SubmissionResult:
        """A fault of the package's programs or of the machine gives JE. Bad input raises UsageError."""
        options = options or Options()
        self.toolbox.builder.refresh()
        admitted = admit(problem, program, self.config)
        assert admitted.language is not None
        judged = apply_options(problem, options)
        blank = judge_error_result(
            problem.name, admitted.language, self.level.value, judged.root.max_score, problem.limits
        )
        try:
            blank = replace(
                blank, limits=self.limits(problem, admitted.language, options, listen, debug=program.debug)
            )
            if admitted.language != OUTPUTS:
                check_size(problem, program, self.config)
            if options.input is not None:
                self.check_own_input(judged, options.input, options.answer)
            return self._judge(judged, admitted, blank, options, listen)
        except CompileError as error:
            if fault := self._fault_of_included_files(problem, admitted.language):
                return replace(blank, message=fault)
            failed = GroupScore(Verdict.CE, Fraction(0))
            groups = tuple(group_result(group, failed, {}) for group in innermost(judged.root))
            return replace(
                blank, verdict=Verdict.CE, compile_output=error.output, message=str(error), groups=groups
            )
        except UsageError:
            raise
        except (JudgeError, OSError) as error:
            return replace(blank, message=describe_error(error))

    def check(
        self, problem: Problem, input: Content, output: Content, answer: Content | None, options: Options
    ) -> TestResult:
        """Runs only the checker. Raises UsageError for an invalid input."""
        if problem.interactor or problem.max_passes > 1:
            raise UsageError(f"{problem.name} is judged while the solution runs, so use `judge run --input`")
        judged = apply_options(problem, replace(options, input=input, answer=answer))
        [test] = judged.tests()
        grader = OutputGrader(self.toolbox, self.slots, judged, Program("", {test.name: output}), options)
        try:
            self.check_own_input(judged, input, answer)
            return grader.grade(test, TestStore(self.toolbox, judged).data(test))
        except ToolError as error:
            return TestResult(test.name, Verdict.JE, message=str(error))

    def check_own_input(self, problem: Problem, input: Content, answer: Content | None) -> None:
        """Raises UsageError unless the problem can be judged on this input."""
        with self.slots.take():
            validation = validate_input(
                self.toolbox, problem, clean_text(input) if problem.text_data else input
            )
        name = "the input" if isinstance(input, bytes) else input
        if not validation.valid:
            raise UsageError(f"{name} is not a valid input for {problem.name}: {validation.message}")
        if answer is None and not problem.checks_new_inputs():
            raise UsageError(f"{problem.name} has no main solution to answer {name}: give its .ans file too")

    def limits(
        self,
        problem: Problem,
        language: str,
        options: Options | None = None,
        listen: Listener = ignore,
        *,
        debug: bool = False,
    ) -> Limits:
        """The limits that a submission in `language` is held to."""
        options = options or Options()
        time_s = options.time_s or problem.time_limits_s.get(language)
        if time_s is None:
            time_s = problem.limits.time_s
            if problem.time_rule:
                patient = Options(run_all=True, time_s=self.config.generator_limits.time_s)
                run = partial(self.run, options=patient)
                time_s = derive_time_s(problem, problem.time_rule, self.fingerprint(problem), run, listen)
            time_s *= self.config.languages[language].time_factor if language in self.config.languages else 1
        limits = replace(
            problem.limits, time_s=time_s, memory_mib=options.memory_mib or problem.limits.memory_mib
        )
        settings = self.config.languages.get(language)
        return debug_limits(limits, settings) if debug and settings else limits

    def generate(self, problem: Problem, listen: Listener = ignore) -> TestStore:
        """Makes every test ready, and validates every input. Raises one ToolError with all the faults."""
        store, tests = TestStore(self.toolbox, problem), problem.tests()
        with workers(self.slots.count) as pool:
            _await_tests(
                [pool.submit(self._in_slot, partial(store.validate, test)) for test in tests], listen
            )
        return store

    def with_sample_outputs(self, problem: Problem) -> Problem:
        """Fills in the missing inputs and outputs of the `unanswered_samples`. Raises ToolError."""
        store, tests = TestStore(self.toolbox, problem), {test.name: test for test in problem.tests()}
        made = {}
        for name, input in problem.unanswered_samples().items():
            with self.slots.take():
                made[name] = store.data(tests.get(name) or TestCase(name, input or b""))
        samples = (
            replace(each, input=each.input or data.input, output=each.output or data.answer)
            if (data := made.get(each.name))
            else each
            for each in problem.samples
        )
        return replace(problem, samples=tuple(samples))

    def picture(self, problem: Problem, input: Content, output: Content, answer: Content) -> str | None:
        """The visualiser's SVG; None if the problem has none, or it fails."""
        with suppress(ToolError), self.slots.take():
            return draw(self.toolbox, problem, clean_text(input), output, answer)
        return None

    def fingerprint(self, problem: Problem, language: str | None = None) -> str:
        """Changes whenever the result of a submission to the problem, in that language, might."""
        judged = replace(
            problem, folder=Path(__file__), titles={}, statements=(), samples=(), solutions=(), warnings=()
        )
        judged = replace(
            judged, source="", summaries={}, tags=(), difficulty=None, editorials=(), attachments={}
        )
        builder, settings = self.toolbox.builder, self.config.languages.get(language or "")
        builder.refresh()
        machine = self.level, raise_limits(), replace(self.config, languages={})
        return builder.result_key(__version__, machine, judged, settings and builder.setup(settings))

    def _in_slot(self, work: Callable[[], object]) -> None:
        with self.slots.take():
            work()

    def _fault_of_included_files(self, problem: Problem, language: str) -> str | None:
        """Blames the files that the problem includes, if no accepted solution compiles with them either."""
        fault = None
        has_files = any(each.sources or each.support for each in problem.included.values())
        for solution in problem.solutions if has_files else ():
            with suppress(JudgeError), self.slots.take():
                program = admit(problem, solution.program, self.config)
                if solution.is_accepted and program.language == language:
                    try:
                        self.toolbox.builder.check_syntax(self.toolbox.builder.build(program))
                        return None
                    except CompileError as error:
                        fault = f"the problem's own {program.name} does not compile:\n{error.output}"
        return fault

    def _judge(
        self, problem: Problem, program: Program, blank: SubmissionResult, options: Options, listen: Listener
    ) -> SubmissionResult:
        toolbox = self.toolbox.settled()
        store, tests = TestStore(toolbox, problem), problem.tests()
        with workers(options.jobs or self.slots.count) as pool:
            # Tests are made while the submission compiles.
            making = [
                pool.submit(self._in_slot, partial(store.data, test))
                for test in tests
                if not store.is_ready(test)
            ]
            listen(Progress(Stage.COMPILING))
            grader = grader_for(toolbox, self.slots, problem, program, blank.limits, options)
            blank = replace(blank, compile_output=grader.compile_output)
            _await_tests(making, listen, stop_at_fault=True)
            if problem.hashes and (differing := [name for test in tests for name in store.differing(test)]):
                warning = f"generated files such as {differing[0]} differ from the package's hashes"
                listen(Progress(Stage.GENERATING, warning=warning))

            def grade(test: TestCase, cancellation: Cancellation) -> TestResult:
                try:
                    return grader.grade(test, store.data(test), cancellation)
                except (CompileError, PackageError):
                    raise
                except (JudgeError, OSError) as error:
                    return TestResult(
                        test.name, Verdict.JE, message=describe_error(error), sample=test.sample
                    )

            return tally(toolbox, problem, Schedule(problem.root, pool, grade), blank, options, listen)


def _await_tests(making: Sequence[Future[None]], listen: Listener, *, stop_at_fault: bool = False) -> None:
    faults: list[str] = []
    for done, future in enumerate(making):
        listen(Progress(Stage.GENERATING, done, len(making)))
        try:
            awaited(future)
        except ToolError as error:
            if stop_at_fault:
                raise
            faults.append(str(error))
    if faults:
        raise ToolError("\n".join(faults))
