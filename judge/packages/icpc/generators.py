"""Turns the rules of generators.yaml into tests, for the folders of data/ that lack them.

Nothing runs here. Each test gets a recipe, which `judge.testdata` follows on first use.
"""

import hashlib
import re
import shlex
from collections import Counter
from functools import cache
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.errors import PackageError, suggestion
from judge.model import Content, Convention, Frozen, Generated, Program, Tool, read_content
from judge.packages.icpc.fields import Fields
from judge.packages.icpc.package import Package, entries
from judge.packages.icpc.rules import PARTS, FolderRule, Rules, TestRule
from judge.packages.icpc.settings import check_group_keys, check_test_keys, read_group_file
from judge.packages.paths import files_below, inside, is_followed

MAX_COMMAND_CHARACTERS = 1 << 16
_STEM = "testcase"  # what `{name}` stands for
_SEED = re.compile(r"\{seed(:[0-9]+)?\}")
# Versions of BAPCtools differ in the numbers that they put before and after a name.
_NUMBERS = re.compile(r"(?<![^/])\d+(-|(?=/|$))|(-+\d+)+$")


class Described(Frozen):
    """A test as generators.yaml describes it."""

    parts: dict[str, Content]  # its known files, by their extensions
    recipe: Generated | None = None  # makes the input, unless `parts` has it
    solution: Program | None = None  # makes the answer, unless `parts` or the generator has it
    settings: Fields | None = None


class Generators:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._folder = package.folder / "generators"
        self._rules = Rules(self._folder / "generators.yaml")
        # Many tests share a command, a generator and a solution.
        self._split, self._generator = cache(_split), cache(self._load_generator)
        self._solution = cache(self._load_solution)

    def missing(self, names: tuple[str, ...]) -> FolderRule | None:
        """The rules for those of the named folders whose tests are not all in data/. None: all are there."""
        root = self._rules.root
        if not self._rules.file.path.exists():
            return None
        folders = {name: rule for name, rule in root.folders.items() if name in names and self._lacks(rule)}
        # The file's mistakes matter only if tests have to be made from it.
        if folders or ("secret" in names and not self._present("secret")):
            self._package.findings.share(self._rules.findings)
        return replace(root, folders=folders) if folders else None

    def main_solution(self) -> Program | None:
        """The solution that the file names for all tests."""
        solution = self._rules.inherited.solution
        with self._package.findings.collecting(self._rules.file.place("solution")):
            return self._solution(solution) if solution else None
        return None

    def group_fields(self, path: Path | None, rule: FolderRule | None) -> Fields | None:
        """A folder's settings: those in its rule, or else those in its own file."""
        if rule and rule.settings:
            return check_group_keys(rule.settings.filled(self._fill))
        return read_group_file(self._package, path) if path else None

    def describe(self, rule: TestRule) -> Described | None:
        """None for a rule that has a mistake."""
        fields, findings = rule.fields, self._package.findings
        with findings.collecting((fields or self._rules.file).place()):
            if fields is None:
                parts = self._copied(f"data/{rule.name}", self._package.folder)
            else:
                copied = fields.text("copy")
                parts = self._copied(copied, self._folder) if copied else {}
                parts |= _literal(fields)
                parts |= _linked(fields, parts)
            command = fields and (fields.text("generate") or fields.text("input"))
            recipe = self._recipe(command, rule) if command else None
            if recipe and "in" in parts:
                raise PackageError("giving both a generator and an input is not supported; keep one")
            if not (recipe or parts.keys() & {"in", "in.statement", "interaction"}):
                raise PackageError(f"{rule.name} has no input; give it `generate`, `copy` or `in`")
            solution = None
            if "ans" not in parts and self._package.metadata.answer_is_output:
                solution = self._solution(rule.inherited.solution) if rule.inherited.solution else None
            elif "ans" not in parts and "in" in parts:
                parts["ans"] = b""
            return Described(parts, recipe, solution, self._test_settings(fields, parts))
        return None

    def _lacks(self, folder: FolderRule) -> bool:
        described = Counter(_NUMBERS.sub("", name) for name, _ in folder.all_tests())
        return not described <= self._present(folder.name)

    def _present(self, folder: str) -> Counter[str]:
        path = self._package.folder / "data" / folder
        files = files_below(path, needed=())
        stems = {re.sub(r"\.(in|in\.statement|interaction)$", "", name) for name in files} - files.keys()
        return Counter(_NUMBERS.sub("", f"{folder}/{stem}") for stem in stems)

    def _fill(self, text: str) -> str:
        return self._package.fill(text.encode()).decode()

    def _copied(self, stem: str, start: Path) -> dict[str, Content]:
        paths = {part: inside(self._package.folder, f"{stem}.{part}", start=start) for part in PARTS}
        if not (found := {part: path for part, path in paths.items() if path.is_file()}):
            raise PackageError(f"{paths['in']} does not exist")
        return dict(found)

    def _test_settings(self, fields: Fields | None, parts: dict[str, Content]) -> Fields | None:
        if fields and isinstance(fields.raw("yaml"), dict):
            return check_test_keys(fields.section("yaml"))
        if (file := parts.get("yaml")) is None:
            return None
        path = file if isinstance(file, Path) else self._rules.file.path
        return check_test_keys(Fields.parse(path, read_content(file), self._package.findings))

    def _recipe(self, command: str, rule: TestRule) -> Generated:
        command = self._fill(command)
        words = self._split(command)
        if rule.count is not None:
            command, *words = (each.replace("{count}", str(rule.count)) for each in (command, *words))
        salt = rule.inherited.salt + ("" if rule.count in (None, 1) else f":{(rule.count or 0) - 1}")
        seed = int(hashlib.sha512((salt + command.strip()).encode()).hexdigest(), 16) % 2**31
        args = tuple(_SEED.sub(str(seed), word.replace("{name}", _STEM)) for word in words[1:])
        return Generated(
            self._generator(words[0]),
            args,
            stem=_STEM,
            needs_answer=self._package.metadata.answer_is_output,
            seed=seed,
            attempts=rule.inherited.retries if _SEED.search(command) else 1,
        )

    def _load_generator(self, name: str) -> Tool:
        if listed := self._rules.file.section("generators").words(name):
            paths = [self._find(each, self._folder) for each in listed]
            program = self._package.tool_of_files(f"generators/{name}", paths)
        else:
            program = self._program(self._find(name, self._folder))
        return Tool(self._runnable(program), Convention.ICPC)

    def _load_solution(self, given: str) -> Program:
        if not given.startswith("/"):
            raise PackageError(
                f"a solution's path starts at the package, as in /submissions/accepted/{given}"
            )
        path = self._find(given.strip().lstrip("/"), self._package.folder)
        return self._runnable(self._package.tool_program(path))

    def _find(self, name: str, start: Path) -> Path:
        path = inside(self._package.folder, name, start=start)
        if not path.exists():
            near = [each.name for each in entries(path.parent)]
            raise PackageError(f"{path} does not exist.{suggestion(path.name, near)}")
        return path

    def _program(self, path: Path) -> Program:
        program = self._package.tool_program(path)
        if program.language != "python":
            return program
        if path.is_dir():
            code = sorted(name for name in program.sources if name.endswith(".py"))
            mains = [name for name in code if PurePosixPath(name).stem.lower().strip("_").startswith("main")]
            return replace(program, entry=next(iter(mains + code), None))
        # BAPCtools runs a script where it lies, so it can import the modules beside it.
        modules = (each for each in entries(path.parent) if each.suffix == ".py" and each != path)
        support = {each.name: each for each in modules if is_followed(each) and each.is_file()}
        return replace(program, support=support, entry=path.name)

    def _runnable(self, program: Program) -> Program:
        if cause := self._package.obstacle(program):
            raise PackageError(f"{program.name}: {cause}")
        # BAPCtools prefers PyPy, whose sets have another order than CPython's, and so give other tests.
        is_python = program.language == "python" and not any(
            name.endswith(".cpy") for name in program.sources
        )
        if is_python and (pypy := self._package.config.languages.get("pypy")) and pypy.seems_installed():
            return replace(program, language="pypy")
        return program


def _split(command: str) -> list[str]:
    if len(command) > MAX_COMMAND_CHARACTERS or "\0" in command:
        raise PackageError(f"a command has at most {MAX_COMMAND_CHARACTERS:,} characters, and no NUL")
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise PackageError(f"the command cannot be split into words: {str(error).lower()}") from None
    if not words:
        raise PackageError("the command is empty")
    return words


def _literal(fields: Fields) -> dict[str, Content]:
    texts = {part: text for part in PARTS if isinstance(text := fields.raw(part), str)}
    return {part: (text if text[-1:] in ("", "\n") else f"{text}\n").encode() for part, text in texts.items()}


def _linked(fields: Fields, parts: dict[str, Content]) -> dict[str, Content]:
    """The parts given as `{link: in}`. One that links to a file yet to be made shows that file anyway."""
    linked = {}
    for part in PARTS:
        value = fields.raw(part)
        if isinstance(value, dict) and value.keys() == {"link"} and "." in part:
            if (target := str(value["link"])) in parts:
                linked[part] = parts[target]
        elif isinstance(value, list) or (isinstance(value, dict) and part != "yaml"):
            fields.fault(part, "expected text; put it in quotes")
    return linked
