"""The checkers, interactors, generators and graders that init.yml names."""

import re
import shlex
from fractions import Fraction
from functools import cache
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.config import Config
from judge.errors import suggestion
from judge.model import Checker, Comparison, Content, Convention, Program, Scale, StandardChecker, Tool
from judge.packages.dmoj import python
from judge.packages.dmoj.settings import Node
from judge.packages.site_data import Files, tool_program

STANDARD = StandardChecker(Comparison.FILLED_LINES)

# judge's language for each of DMOJ's.
_LANGUAGES = {
    r"C(\d\d)?|CLANG": "c", r"C(L?PP\d\d)|CLANGX": "cpp", "PY3": "python", "PYPY3": "pypy",
    r"JAVA\d*": "java", "RUST": "rust", "GO": "go", "NODEJS": "javascript", "PAS": "pascal",
    "MONOCS": "csharp", "KOTLIN": "kotlin", "RUBY": "ruby", "PHP": "php", "PY2|PYPY": "python2",
}  # fmt: skip
# testlib's scores are read as COCI's are, since in DMOJ they too count as passed.
_TYPES = {
    "default": Convention.DMOJ,
    "testlib": Convention.COCI,
    "coci": Convention.COCI,
    "peg": Convention.PEG,
}
_UNBUFFERED_C = b"""#include <stdio.h>
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
"""
_UNBUFFERED_PYTHON = b"""import io, os, runpy, sys
sys.stdout = sys.__stdout__ = io.TextIOWrapper(io.FileIO(1, "w", False), write_through=True)
runpy.run_path(os.path.join(os.path.dirname(__file__), "solution.py"), run_name="__main__")
"""
UNBUFFERED = {
    "c": Program("unbuffered", {"unbuffered.c": _UNBUFFERED_C}),
    "cpp": Program("unbuffered", {"unbuffered.cpp": _UNBUFFERED_C}),
    **dict.fromkeys(("python", "pypy"), Program("unbuffered", {"main.py": _UNBUFFERED_PYTHON})),
}


class Programs:
    """Reads each program once, however many tests inherit it."""

    def __init__(self, files: Files, config: Config) -> None:
        self.files, self._config = files, config
        self.checker, self.generator = cache(self._checker), cache(self._generator)
        self._grader = cache(python.interactive_grader)

    def file(self, node: Node, key: str, name: str | None = None) -> Path:
        name = name or node.text(key)
        with node.blaming(key):
            return self.files.find(name)

    def _generator(self, holder: Node) -> tuple[Tool, tuple[str, ...]]:
        """The generator, and its arguments for a test that gives none."""
        is_map = isinstance(holder.get("generator"), dict)
        given = holder.section("generator") if is_map else Node(holder.file, {}, holder.keys)
        where = (given, "source") if is_map else (holder, "generator")
        program = self._program(*where, given.text("language"), given.words("flags"))
        return Tool(program, Convention.DMOJ), given.words("args")

    def interactor(self, root: Node, points: Fraction) -> Tool | None:
        if root.get("custom_judge"):
            path = self.file(root, "custom_judge")
            with root.blaming("custom_judge"):
                return self._grader(path, float(points))
        if root.get("interactive") and not root.get("signature_grader"):
            return self._bridged(root.section("interactive"), interacts=True)
        return None

    def signature_grader(self, root: Node) -> tuple[dict[str, Program], dict[str, tuple[bytes, bytes]]]:
        """The files that are built with a submission, and the text around it, by language."""
        given = root.section("signature_grader")
        entry, header = self.file(given, "entry"), self.file(given, "header")
        before = f'#include "{header.name}"\n'
        if not given.flag("allow_main"):
            before += "#define main main_of_submission\n"
        support = {header.name: header}
        # The entry is compiled in the submission's language, whatever its own name ends in.
        included = {
            language: Program("grader", {f"grader.{language}": entry}, support, flags=("-DSIGNATURE_GRADER",))
            for language in ("c", "cpp")
        }
        return included, dict.fromkeys(included, (f"{before}#line 1\n".encode(), b""))

    def _checker(self, node: Node) -> tuple[Checker, tuple[str, ...]]:
        """The checker, and the names of what it must be told about each test."""
        given = node.section("checker") if isinstance(node.get("checker"), dict) else None
        name = given.text("name") if given else node.text("checker", "standard")
        if name == "standard":
            return STANDARD, ()
        if name == "bridged" and given:
            return self._bridged(given.section("args"), interacts=False), ()
        options = (given and given.guessed("args")) or {}
        if not isinstance(options, dict):
            raise node.fault("checker", "its args must be a map")
        if name in python.BUILT_IN:
            return python.built_in_checker(name, options), ()
        if "." not in name:
            hint = suggestion(name, python.BUILT_IN)
            raise node.fault("checker", f"{name!r} is neither a built-in checker nor a file.{hint}")
        path = self.file(node, "checker", name)
        with node.blaming("checker"):
            return python.packaged_checker(path, options, node.flag("binary_data"))

    def _bridged(self, given: Node, *, interacts: bool) -> Tool:
        kind = given.text("type", "default")
        program = self._program(given, "files", given.text("lang"), given.words("flags"))
        if interacts and (given.flag("unbuffered") or given.get("unbuffered") is None):
            program = _unbuffered(program)
        if kind == "cms" and not interacts and not given.get("args_format_string"):
            return Tool(program, Convention.CMS)
        if kind not in _TYPES:
            raise given.fault("type", f"the type {kind} is not supported, only {', '.join(_TYPES)}")
        usual = "{input_file} {output_file} {answer_file}" if interacts and kind == "testlib" else ""
        names = {"input": "input", "output": "/dev/null" if interacts else "output", "answer": "answer"}
        line = given.text("args_format_string", usual)
        try:
            args = shlex.split(re.sub(r"\{(input|output|answer)_file\}", lambda word: names[word[1]], line))
        except ValueError as error:
            raise given.fault("args_format_string", str(error).lower()) from None
        scale = Scale.PERCENT if given.flag("treat_checker_points_as_percentage") else Scale.POINTS
        return Tool(program, _TYPES[kind], tuple(args), scale, Scale.NOTHING)

    def _program(self, node: Node, key: str, language: str, flags: tuple[str, ...]) -> Program:
        sources: dict[str, Content] = {
            PurePosixPath(name).name: self.file(node, key, name) for name in node.words(key)
        }
        if not sources:
            raise node.fault(key, "names no file")
        known = next((ours for theirs, ours in _LANGUAGES.items() if re.fullmatch(theirs, language)), None)
        if standard := re.fullmatch(r"CL?PP(03|11|14|17)", language):
            flags = (f"-std=gnu++{standard[1]}", *flags)
        with node.blaming(key):
            program = tool_program(
                sources, (self.files.folder,), self._config, language=known or language or None
            )
        return replace(program, flags=flags)


def _unbuffered(program: Program) -> Program:
    """DMOJ spares an interactor from flushing, unless the package says otherwise."""
    if program.language in ("python", "pypy"):
        sources = {"solution.py": program.sources[program.name], **UNBUFFERED["python"].sources}
        return replace(program, sources=sources, entry="main.py")
    added = UNBUFFERED.get(program.language or "")
    return replace(program, sources={**program.sources, **added.sources}) if added else program
