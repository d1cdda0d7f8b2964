"""Has pytest collect the tests, and then run them one at a time."""

import os
from collections.abc import Generator
from typing import Any

import pytest

from . import gradescope
from .importing import CannotCross
from .runners import Failure, Found, Serve, first_line, is_excused

_UNUSED_PLUGINS = (
    "cacheprovider faulthandler terminalprogress junitxml doctest pastebin stepwise unraisableexception"
)


class _Plugin:
    def __init__(self, files: list[str], serve: Serve) -> None:
        self._files, self._serve = files, serve
        self._root = os.getcwd()  # noqa: PTH109
        self._errors: dict[str, BaseException] = {}
        self._failures: list[Failure] = []
        self._operands: tuple[Any, Any] | None = None

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            is_wrapped = isinstance(error, pytest.Collector.CollectError)
            self._errors[os.path.relpath(node.path, self._root)] = (is_wrapped and error.__cause__) or error

    def pytest_assertrepr_compare(self, op: str, left: Any, right: Any) -> None:
        self._operands = (left, right) if op == "==" else None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, Any]:
        # pytest's own account of a failure is slow to make, and is not shown.
        item.repr_failure = item._repr_failure_py = lambda *args, **kwargs: ""
        report = yield
        if call.excinfo:
            self._failures.append(Failure(call.excinfo.value, self._operands))
        self._operands = None
        return report

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._serve([self._describe(item) for item in session.items], self._errors)
        return True

    def _describe(self, item: Any) -> Found:
        from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

        def run(following: Found | None) -> Failure | None:
            self._failures = []
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following and following.native)
            return next(iter(self._failures), None)

        file, _, inside = item.nodeid.partition("::")
        function = inside.partition("[")[0].replace("::", ".")
        marks = gradescope.marks_of(item.function)
        for each in gradescope.MARKS:
            if (mark := item.get_closest_marker(each)) and mark.args:
                marks[each] = mark.args[0]
        excused = (
            is_excused(item.function, item.cls) or evaluate_skip_marks(item) or evaluate_xfail_marks(item)
        )
        known = {*item._fixtureinfo.name2fixturedefs, "request"}
        if not excused and (unknown := [name for name in item.fixturenames if name not in known]):
            self._errors[file] = CannotCross(
                f"{function} asks for the fixture {unknown[0]}, which is not defined"
            )
        name = function + "".join(inside.partition("[")[1:])
        return Found(file, function, name, marks, not excused, first_line(item.function.__doc__), run, item)


def run_pytest(files: list[str], serve: Serve) -> None:
    """Returns only if pytest could not get as far as the tests."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    arguments = ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "--basetemp=.tmp", "--capture=sys", "-qq"]
    arguments += ["--import-mode=append", "--continue-on-collection-errors", "--tb=no"]
    arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    errors: list[BaseException] = []

    class Start:
        @pytest.hookimpl(wrapper=True)
        def pytest_load_initial_conftests(self) -> Generator[None, Any, Any]:
            try:
                return (yield)
            except BaseException as error:
                errors.append(error.__cause__ or error)
                raise

    try:
        pytest.main([*arguments, "--", *files], [Start(), _Plugin(files, serve)])
    except BaseException as error:  # such as SystemExit, which pytest lets through while it collects
        errors.append(error)
    if errors:
        serve([], dict.fromkeys(files, errors[0]))
