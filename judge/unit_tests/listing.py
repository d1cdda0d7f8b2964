"""Lists a problem's unit tests, by loading them in the sandbox without any submission."""

from pathlib import Path

import msgspec

from judge import cache
from judge.checking.failure_messages import describe_ending
from judge.config import Config
from judge.errors import PackageError
from judge.languages import find_toolchain
from judge.model import Frozen, UnitTests
from judge.sandbox import Level, Sandbox
from judge.unit_tests.caution import needs_isolation
from judge.unit_tests.commands import INSIDE, LANGUAGE, Commands

_FILE = "listing.json"


class Listed(Frozen):
    """The marks are as the test file gives them, and not yet checked."""

    key: str
    file: str
    name: str
    weight: object = None
    number: object = None
    visibility: object = None
    hide_errors: object = None


class _Fault(Frozen):
    file: str
    line: int
    cause: str
    module: str | None  # one that could not be imported


class _Listing(Frozen):
    tests: list[Listed]
    faults: list[_Fault]


def list_tests(config: Config, tests: UnitTests, package: Path) -> list[Listed]:
    """The list is cached, so it is the same for every submission. Raises PackageError."""
    language = config.languages[LANGUAGE]
    toolchain = find_toolchain(language)

    def make(folder: Path) -> None:
        command = Commands(config, toolchain, tests, package).listing()
        with _sandbox_for(package) as sandbox, sandbox.run(command) as run:
            printed = run.stdout.read()
            try:
                listing = msgspec.json.decode(printed, type=_Listing)
            except msgspec.DecodeError:
                stderr = run.stderr.decode(errors="replace")
                ending = describe_ending(run.result, config.checker_limits, language, stderr)
                raise PackageError(f"{package / tests.test_files[0]}: loading the tests {ending}") from None
        if listing.faults:
            raise PackageError(dict.fromkeys(_describe(fault, tests, package) for fault in listing.faults))
        (folder / _FILE).write_bytes(printed)

    key = cache.digest(tests, toolchain.identity, sorted(INSIDE.glob("*.py")))
    return msgspec.json.decode(
        (cache.cached("unit-tests", key, make) / _FILE).read_bytes(), type=_Listing
    ).tests


def _sandbox_for(package: Path) -> Sandbox:
    sandbox = Sandbox()
    if sandbox.level is Level.NONE and needs_isolation():
        sandbox.close()
        raise PackageError(
            f"{package}: its unit tests must be run to be listed, and this machine cannot isolate them. "
            "If you trust the problem, run `judge verify` on it once. See also `judge doctor`."
        )
    return sandbox


def _describe(fault: _Fault, tests: UnitTests, package: Path) -> str:
    place = f"{package / fault.file}{f', line {fault.line}' if fault.line else ''}"
    advice = (
        f". The submission is imported as {' and '.join(tests.modules)}: if {fault.module} is meant, "
        "give that as `module`. Otherwise, tests can import only the standard library, pytest and the "
        "problem's own files"
    )
    return f"{place}: {fault.cause}{advice if fault.module else ''}"
