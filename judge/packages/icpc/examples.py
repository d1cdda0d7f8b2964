"""The tests of a package's own validators: data/invalid_input/, invalid_output/ and valid_output/."""

from collections.abc import Iterator
from pathlib import Path

from judge.config import Config
from judge.model import Frozen, TestCase
from judge.packages.icpc.package import Package, entries
from judge.packages.icpc.settings import Settings, inherit, read_group_file, read_test_file
from judge.packages.icpc.validators import Validators
from judge.packages.paths import check_tree, checked_links, inside

_KINDS = ("invalid_input", "invalid_output", "valid_output")


class Example(Frozen):
    test: TestCase  # with its own validators and checkers
    kind: str  # the name of its folder, in the singular
    output: Path | None  # an invalid input has none


def read_examples(folder: Path, config: Config) -> list[Example]:
    """Reads the examples. Only `judge verify` needs them, so the loader skips them. Raises PackageError."""
    tops = [path for path in entries(folder / "data") if path.name.removesuffix("s") in _KINDS]
    if not tops:
        return []
    for top in tops:
        check_tree(inside(folder, str(top)), folder)
    with checked_links(folder):
        return _read(Package(folder, config), tops)


def _read(package: Package, tops: list[Path]) -> list[Example]:
    folder = package.folder
    validators = Validators(package)

    def walk(path: Path, kind: str, inherited: Settings) -> Iterator[Example]:
        settings = inherit(inherited, read_group_file(package, path))
        for entry in package.entries(path):
            if entry.is_dir() and entry.suffix != ".files":
                yield from walk(entry, kind, settings)
            elif entry.suffix == ".in":
                own, answer, output = (entry.with_suffix(each) for each in (".yaml", ".ans", ".out"))
                applied = inherit(settings, read_test_file(package, own)) if own.is_file() else settings
                if kind != "invalid_input" and not (answer.is_file() and output.is_file()):
                    package.findings.fault(entry, f"needs both {answer.name} and {output.name}")
                test = TestCase(
                    entry.relative_to(folder / "data").with_suffix("").as_posix(),
                    entry,
                    answer if answer.is_file() else b"",
                    checkers=validators.checkers(applied),
                    validators=validators.of_input(applied),
                )
                yield Example(test, kind, None if kind == "invalid_input" else output)

    settings = inherit(Settings(), read_group_file(package, folder / "data"))
    examples = [each for top in tops for each in walk(top, top.name.removesuffix("s"), settings)]
    package.findings.conclude()
    return examples
