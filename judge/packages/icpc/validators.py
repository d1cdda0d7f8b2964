"""Input and output validators, with the arguments that each test gives them."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from judge.errors import PackageError
from judge.model import Checker, Comparison, Convention, Program, StandardChecker, Tool
from judge.packages.findings import HEADER_SUFFIXES, blaming, parse_number
from judge.packages.icpc.checktestdata import checktestdata_tool
from judge.packages.icpc.package import CHECKTESTDATA, Package, entries
from judge.packages.icpc.settings import EVERY_VALIDATOR, Settings
from judge.packages.paths import is_whole

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = {
    "float_tolerance": ("absolute", "relative"),
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
}


class Validators:
    """Gives a package's validators the arguments of a group or test."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._of_input = _input_validators(package)
        self._of_output = _output_validators(package)
        self._interactive = "interactive" in package.metadata.kinds

    def of_input(self, settings: Settings) -> tuple[Tool, ...]:
        return tuple(
            replace(tool, args=(*_args_for(tool.program, settings.input_validator_args), *settings.args))
            if tool.convention is Convention.ICPC
            else tool
            for tool in self._of_input
        )

    def checkers(self, settings: Settings) -> tuple[Checker, ...]:
        return (StandardChecker(),) if self._interactive else self._judges(settings)

    def interactor(self, settings: Settings) -> Tool | None:
        judges = self._judges(settings) if self._interactive else ()
        return next((judge for judge in judges if isinstance(judge, Tool)), None)

    def _judges(self, settings: Settings) -> tuple[Checker, ...]:
        """The output validators: the package's own, or else the default one."""
        shared = self._package.metadata.validator_flags
        findings = self._package.findings
        place = settings.output_validator_place or self._package.folder / "problem.yaml"
        named = {name: words for name, words in settings.output_validator_args if name != EVERY_VALIDATOR}
        if self._of_output:
            # In the legacy format, naming a validator chooses it.
            chosen = [each for each in self._of_output if not named or _names(each) & named.keys()]
            if not chosen:
                findings.fault(place, f"there is no output validator called {', '.join(named)}")
            return tuple(
                Tool(program, Convention.ICPC, (*shared, *_args_for(program, settings.output_validator_args)))
                for program in chosen
            )
        with findings.collecting(self._package.folder / "problem.yaml"):
            default_validator(shared, strict=False)  # first, so that a bad flag is reported in problem.yaml
            own = [word for _, words in settings.output_validator_args for word in words]
            with findings.collecting(place):
                return (default_validator((*shared, *own), strict=not self._package.metadata.legacy),)
        return (StandardChecker(),)


def default_validator(flags: Iterable[str], *, strict: bool) -> StandardChecker:
    """With `strict`, a tolerance may be set only once; otherwise the last one holds."""
    switches = set()
    tolerances: dict[str, float] = {}
    words = iter(flags)
    for flag in words:
        if flag in _SWITCHES:
            switches.add(flag)
        elif flag in _TOLERANCES:
            with blaming(flag):
                if (tolerance := parse_number(next(words, ""))) < 0:
                    raise PackageError("cannot be negative")
                if strict and tolerances.keys() & _TOLERANCES[flag]:
                    raise PackageError("sets a tolerance that is already set")
            tolerances.update(dict.fromkeys(_TOLERANCES[flag], float(tolerance)))
        else:
            known = ", ".join((*_SWITCHES, *_TOLERANCES))
            raise PackageError(f"the default output validator has no flag {flag!r}; it takes {known}")
    return StandardChecker(
        Comparison.SPACED_TOKENS if "space_change_sensitive" in switches else Comparison.TOKENS,
        ignore_case="case_sensitive" not in switches,
        absolute_tolerance=tolerances.get("absolute"),
        relative_tolerance=tolerances.get("relative"),
    )


def _names(program: Program) -> set[str]:
    path = Path(program.name)
    return {path.name, path.stem}


def _args_for(program: Program, by_name: Iterable[tuple[str, tuple[str, ...]]]) -> tuple[str, ...]:
    return next((words for name, words in by_name if name == EVERY_VALIDATOR or name in _names(program)), ())


def _input_validators(package: Package) -> list[Tool]:
    tools = []
    for folder in ("input_validators", "input_format_validators"):
        if not is_whole(package.folder / folder):
            package.findings.warn(package.folder / folder, "is not used, as a link in it cannot be followed")
            continue
        for path in package.programs_in(package.folder / folder):
            program = package.tool_program(path)
            with package.findings.tolerating(path, "this input validator is not run: "):
                tools.append(_input_validator(package, program))
    return tools


def _input_validator(package: Package, program: Program) -> Tool:
    if program.language == CHECKTESTDATA:
        return checktestdata_tool(program)
    if cause := package.obstacle(program):
        raise PackageError(cause)
    return Tool(program, Convention.ICPC)


def _output_validators(package: Package) -> list[Program]:
    metadata, findings = package.metadata, package.findings
    single, several = package.folder / "output_validator", package.folder / "output_validators"
    if is_single := package.is_program(single):
        # Some packages wrap the program in one more folder, perhaps with a README beside it.
        inner = [
            path for path in entries(single) if path.suffix in HEADER_SUFFIXES or package.is_program(path)
        ]
        paths = inner if len(inner) == 1 and inner[0].is_dir() else [single]
    else:
        paths = package.programs_in(several)
    needing = sorted(metadata.kinds & {"custom", "interactive", "multi-pass", "score"})
    # DOMjudge and the newer versions use a validator that they find, even if problem.yaml names none.
    implied = not metadata.validation_given and (is_single or not metadata.legacy or metadata.for_domjudge)
    if paths and not (needing or implied or metadata.server_programs):
        findings.warn(paths[0], "is not used, as problem.yaml does not say `validation: custom`")
        return []
    if not paths and needing:
        expected = several if metadata.legacy else single
        findings.fault(expected, f"holds no output validator, but problem.yaml says `{' '.join(needing)}`")
    for key in () if paths else metadata.server_programs:
        findings.fault(
            package.folder / "domjudge-problem.ini",
            f"{key}: a program kept on a DOMjudge server is not supported; put it in {several.name}/",
        )
    if len(paths) > 1 and metadata.kinds & {"interactive", "multi-pass"}:
        findings.fault(several, "an interactive or multi-pass problem has exactly one output validator")
    programs = [package.tool_program(path) for path in paths]
    for path, program in zip(paths, programs, strict=True):
        if cause := package.obstacle(program):
            findings.fault(path, cause)
    return programs
