"""The sandbox commands of the tester and the student. See inside/__init__.py."""

import json
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from judge.config import Config
from judge.errors import ToolError, missing_extra
from judge.languages import Toolchain
from judge.languages.executable import own_folders, sandbox_command
from judge.model import Content, Limits, UnitTests
from judge.sandbox import Command, Profile

LANGUAGE = "python"
INSIDE = Path(__file__).resolve().parent / "inside"
NO_PYTEST = missing_extra("a pytest file", "pytest")
_PYTEST_PACKAGES = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py")
_SETTINGS = ".settings.json"
_MAX_PRINTED_MIB = 4
_LIFETIME_S = 1e6  # judge itself holds each test to the time limit


def pytest_packages() -> dict[str, str]:
    """The first file of pytest and of each package that it needs. Empty if pytest is not installed."""
    found = {name: spec.origin for name in _PYTEST_PACKAGES if (spec := find_spec(name)) and spec.origin}
    return found if "pytest" in found else {}


class Commands:
    def __init__(self, config: Config, toolchain: Toolchain, tests: UnitTests, package: Path) -> None:
        self._config, self._toolchain, self._tests = config, toolchain, tests
        self._hidden = (package, *own_folders())

    def listing(self) -> Command:
        limits = self._config.checker_limits
        return replace(self.tester(None, (), limits), cpu_s=limits.time_s, wall_s=limits.wall_s)

    def tester(self, keys: Sequence[str] | None, submitted: Iterable[str], limits: Limits) -> Command:
        tests = self._tests
        packages = pytest_packages() if tests.pytest_version else {}
        if tests.pytest_version and not packages:
            raise ToolError(NO_PYTEST)
        settings = {
            "tests": keys,
            "test_files": tests.test_files,
            "modules": tests.modules,
            "withheld": [name for name in tests.files if name not in tests.shared],
            "submitted": list(submitted),
            "replaced_builtins": tests.replaced_builtins,
            "packages": packages,
            "printed_mib": min(limits.output_mib, _MAX_PRINTED_MIB),
        }
        command = self._command("tester", settings, tests.files, self._config.checker_limits)
        paths = [Path(origin.removesuffix("/__init__.py")) for origin in packages.values()]
        return replace(command, readable=(*command.readable, *paths))

    def student(self, files: Mapping[str, Content], limits: Limits) -> Command:
        settings = {"printed_mib": min(limits.output_mib, _MAX_PRINTED_MIB)}
        command = self._command("student", settings, {**files, **self._tests.shared}, limits)
        return replace(command, profile=Profile.FORKING) if self._tests.starts_programs else command

    def _command(self, side: str, settings: object, files: Mapping[str, Content], limits: Limits) -> Command:
        command = sandbox_command(
            f"{{executable}} -B {{inside}}/start.py {side} {_SETTINGS}",
            self._config.languages[LANGUAGE],
            self._toolchain,
            limits,
            Profile.SOLUTION,
            {"inside": INSIDE},
            {},
            {},
        )
        files = {**files, _SETTINGS: json.dumps(settings).encode()}
        return replace(command, cpu_s=_LIFETIME_S, wall_s=_LIFETIME_S, files=files, hidden=self._hidden)
