"""The tests of a package's own validators: data/invalid_input/, invalid_output/ and valid_output/."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.config import Config
from judge.model import Content, Frozen, TestCase
from judge.packages.icpc.generators import Generators
from judge.packages.icpc.package import Package, entries
from judge.packages.icpc.rules import FolderRule
from judge.packages.icpc.settings import Settings, inherit, read_group_file, read_test_file
from judge.packages.icpc.validators import Validators
from judge.packages.paths import check_tree, checked_links, inside

_KINDS = ("invalid_input", "invalid_output", "valid_output")


class Example(Frozen):
    test: TestCase  # with its own validators and checkers
    kind: str  # the name of its folder, in the singular
    output: Content | None  # an invalid input has none


def read_examples(folder: Path, config: Config) -> list[Example]:
    """Reads the examples. Only `judge verify` needs them, so the loader skips them. Raises PackageError."""
    tops = [path for path in entries(folder / "data") if path.name.removesuffix("s") in _KINDS]
    if not tops and not (folder / "generators").is_dir():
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
                parts = {"in": entry, "out": output} | ({"ans": answer} if answer.is_file() else {})
                yield example(
                    entry.relative_to(folder / "data").with_suffix("").as_posix(), kind, applied, parts
                )

    def described(rule: FolderRule, kind: str, inherited: Settings) -> Iterator[Example]:
        """The examples that generators.yaml spells out or copies."""
        settings = inherit(inherited, generators.group_fields(None, rule))
        for each in rule.folders.values():
            yield from described(each, kind, settings)
        for name, test_rule in rule.tests.items():
            found = generators.describe(test_rule)
            if found and found.parts.keys() >= ({"in"} if kind == "invalid_input" else {"in", "ans", "out"}):
                applied, parts = inherit(settings, found.settings), found.parts
                yield example(f"{rule.name}/{name}", kind, applied, parts)

    def example(name: str, kind: str, settings: Settings, parts: Mapping[str, Content]) -> Example:
        checkers, of_input = validators.checkers(settings), validators.of_input(settings)
        test = TestCase(name, parts["in"], parts.get("ans", b""), checkers=checkers, validators=of_input)
        return Example(test, kind, None if kind == "invalid_input" else parts["out"])

    generators = Generators(package)
    rules = generators.missing(_KINDS)
    settings = inherit(Settings(), generators.group_fields(folder / "data", rules))
    missing = rules.folders if rules else {}
    tops = [top for top in tops if top.name not in missing]
    examples = [each for top in tops for each in walk(top, top.name.removesuffix("s"), settings)]
    examples += (each for kind, rule in missing.items() for each in described(rule, kind, settings))
    package.findings.conclude()
    return examples
