"""The checker, interactor, validator and grader that Hydro's settings name."""

import re
import shlex
from pathlib import Path, PurePosixPath

from judge.config import Config
from judge.errors import PackageError
from judge.model import Checker, Communication, Comparison, Convention, Program, Scale, StandardChecker, Tool
from judge.packages.findings import read_small, read_small_text
from judge.packages.hosted import STOCK_NAMES, stock_checker
from judge.packages.hydro.settings import Settings, Source
from judge.packages.site_data import Files, tool_program

# judge's language for the start of each of Hydro's. The first match is used.
_LANGUAGES = (
    ("py.py2", None), ("py.pypy3", "pypy"), ("py", "python"), ("cc", "cpp"), ("c", "c"), ("java", "java"),
    ("rs", "rust"), ("go", "go"), ("js", "javascript"), ("pas", "pascal"), ("cs", "csharp"), ("kt", "kotlin"),
    ("rb", "ruby"), ("php", "php"),
)  # fmt: skip
_CONVENTIONS = {
    "testlib": Convention.UOJ,  # Hydro too reads testlib's words, and not its exit code
    "hustoj": Convention.HUSTOJ,
    "qduoj": Convention.HUSTOJ,
    "lemon": Convention.LEMON,
    "syzoj": Convention.SYZOJ,
    "kattis": Convention.ICPC,
}
_LACKING = {
    rb"""["']HYDRO_[A-Z]""": "Hydro's environment variables",
    rb"""["'](/w/)?user_code["']|(open|ifstream \w+)\s*\(\s*["']code["']""": "the submission's source",
    rb'"(status|score)\((%|\d)': "status(N) or score(N) in its message",
    rb"score\.txt": "score.txt",
}
_HARMLESS_FLAG = re.compile(r"-(O\w*|W[\w-]*|w|g|lm|static|pipe|fno-asm)")
_KEPT_FLAG = re.compile(r"-D\w+(=\w*)?|-std=(c|gnu)\+\+\w+")


def own_language(theirs: str) -> str | None:
    """judge's id for one of Hydro's, such as `cc.cc17`."""
    return next((ours for start, ours in _LANGUAGES if f"{theirs}.".startswith(f"{start}.")), None)


class Programs:
    def __init__(self, settings: Settings, files: Files, package: Path, config: Config) -> None:
        self._settings, self._files, self._package, self._config = settings, files, package, config

    def checker(self) -> Checker:
        kind, given = self._settings.checker_type, self._settings.checker
        if kind == "default" or self._settings.type in ("interactive", "communication"):
            return StandardChecker(Comparison.LINES)
        name = given.file if isinstance(given, Source) else given
        if kind == "strict" or (kind == "testlib" and name in STOCK_NAMES):
            return stock_checker(name if name and kind == "testlib" else kind)
        if kind not in _CONVENTIONS:
            raise PackageError(f"the checker_type {kind[:40]} is not supported")
        args = ("input", "output") if kind == "qduoj" else ()
        return _tool(self._program("checker", given), _CONVENTIONS[kind], args)

    def interactor(self) -> Tool | None:
        settings = self._settings
        if settings.type == "communication":
            manager = self._program("manager", settings.manager)
            return Tool(manager, Convention.CMS, communication=Communication(settings.num_processes))
        if settings.type == "interactive":
            return _tool(
                self._program("interactor", settings.interactor),
                Convention.UOJ,
                ("input", "output", "answer"),
            )
        return None

    def validators(self) -> tuple[Tool, ...]:
        given = self._settings.validator
        return (Tool(self._program("validator", given), Convention.TESTLIB),) if given else ()

    def included(self) -> dict[str, Program]:
        """The files that a submission is built with. The key is "cpp" if there is a grader."""
        files = self._by_name(self._settings.user_extra_files)
        if "execute.sh" in files:
            raise PackageError("execute.sh, a script that starts the submission, is not supported")
        if script := files.pop("compile.sh", None):
            return {"cpp": _grader(read_small_text(script), files)}
        return {"default": Program("extra files", {}, files)} if files else {}

    def _by_name(self, names: tuple[str, ...]) -> dict[str, Path]:
        return {PurePosixPath(name).name: self._files.find(name) for name in names}

    def _program(self, role: str, given: str | Source | None) -> Program:
        if not given:
            raise PackageError(f"the key '{role}' is missing")
        source = Source(given) if isinstance(given, str) else given
        path = self._files.find(source.file)
        # The name may end in the language's id, as `chk.cc.cc17` does.
        stem, _, ending = path.name.replace("@", ".").partition(".")
        theirs = ending if source.lang in (None, "auto") else source.lang
        language = own_language(theirs) or (None if theirs == ending and ending != "py.py2" else theirs)
        name = path.name
        if language in self._config.languages and not self._config.is_code(name):
            name = stem + self._config.languages[language].extensions[0]
        support = self._by_name(self._settings.judge_extra_files)
        near = (self._files.folder, self._package)
        program = tool_program({name: path}, near, self._config, support=support, language=language)
        for pattern, feature in _LACKING.items():
            if re.search(pattern, read_small(path)):
                raise PackageError(f"{name} uses {feature}, which is not supported")
        return program


def _tool(program: Program, convention: Convention, args: tuple[str, ...]) -> Tool:
    return Tool(program, convention, args, Scale.SHARE_OR_PERCENT, Scale.SHARE_OR_PERCENT)


def _grader(script: str, files: dict[str, Path]) -> Program:
    """Reads what compile.sh would build. The script is never run."""
    refusal = PackageError(
        "compile.sh is supported only if it is one g++ command that builds foo.cc with user_extra_files"
    )
    try:
        lines = [shlex.split(line, comments=True) for line in script.replace("\\\n", " ").splitlines()]
        [(compiler, *words)] = (words for words in lines if words and words[0] != "set")
    except ValueError:
        raise refusal from None
    words = re.sub(r"(^| )(-o ?foo|-x ?c\+\+)(?= |$)", "", " ".join(words)).split()
    sources = {word: files[word] for word in words if word in files}
    flags = tuple(filter(_KEPT_FLAG.fullmatch, words))
    others = {word for word in words if not _HARMLESS_FLAG.fullmatch(word)} - {*sources, *flags}
    if PurePosixPath(compiler).name != "g++" or len(others) != 1 or not others <= {"foo.cc", "foo.cpp"}:
        raise refusal
    support = {name: path for name, path in files.items() if name not in sources}
    return Program("grader", sources, support, flags=flags, from_package=True)
