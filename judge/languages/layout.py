"""Decides what a program's files are called in the build folder, and which of them starts it."""

import re
from pathlib import PurePosixPath

from judge.config import Language
from judge.errors import JudgeError, UsageError, describe_error
from judge.languages.imports import RULES
from judge.languages.sources import as_utf8, sources_in
from judge.model import Frozen, Program, read_content
from judge.text import decode_lossy

_MAX_NAME_BYTES = 240
_WORD = re.compile(r"package main\b|main\(|\w+")  # `package main` and `main(` are no mention of main.go


class CompileError(JudgeError):
    """The program cannot be built. `output` is what the compiler printed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output or message


class Layout(Frozen):
    files: dict[str, bytes]
    sources: list[str]  # those to compile
    entry: str  # empty where the language has no use for one
    renamed: dict[str, str] = {}  # maps a source's name here to the name that its author gave it
    main_class: str = ""  # empty where the language has no use for one, or the sources have none


def lay_out(program: Program, language: Language) -> Layout:
    try:
        files = {name: read_content(each) for name, each in {**program.sources, **program.support}.items()}
    except OSError as error:
        raise UsageError(describe_error(error)) from None
    sources = sources_in(language, program.sources)
    if not sources and len(program.sources) != 1:
        raise CompileError(f"{program.name} has no {language.name} source file")
    sources = sources or list(program.sources)
    imported = RULES[language.imports].extensions if language.imports else ()
    code = *sources, *sources_in(language, files), *(name for name in files if name.endswith(imported))
    files |= {name: _rewritten(as_utf8(files[name]), language) for name in code}
    supplied = {name: text.encode() for name, text in language.files.items()}
    main = language.main or f"main{language.extensions[0]}"
    if language.uses("main_class"):
        return _by_classes(supplied | files, sources, program.entry, PurePosixPath(main))
    if len(files) == 1 and program.entry in (None, *files):
        # A single file is renamed: `random.py` would hide a module, and `-o.c` would be read as an option.
        [(name, content)] = files.items()
        suffix = PurePosixPath(name).suffix.lower()
        if language.main is None and suffix in language.extensions:
            main = f"main{suffix}"  # `.mjs` does not mean the same as `.js`
        return Layout(supplied | {main: content}, [main], main, {main: name})
    needs_entry = language.uses("entry") or language.uses("siblings")
    entry = program.entry or (_find_entry(files, sources, main, language) if needs_entry else "")
    return _clear_of_output(Layout(supplied | files, sources, entry), language)


def _rewritten(source: bytes, language: Language) -> bytes:
    for pattern, replacement in language.rewrites.items():
        source = re.sub(pattern.encode(), replacement.encode(), source)
    return source


def _clear_of_output(layout: Layout, language: Language) -> Layout:
    """Renames a folder that lies where the compiled program goes, as in `main/main.go`."""
    output = language.compile and re.match(r"\{build\}/([\w.]+)(?: |$)", language.run)
    if not output:
        return layout
    names = {name: re.sub(f"^{re.escape(output[1])}(?=/)", r"\g<0>.src", name) for name in layout.files}
    return Layout(
        {names[name]: content for name, content in layout.files.items()},
        [names[name] for name in layout.sources],
        names.get(layout.entry, layout.entry),
        {new: known for known, new in names.items() if new != known},
    )


def _mentioned(texts: dict[str, str]) -> set[str]:
    """The sources whose names appear in another."""
    words = {name: set(_WORD.findall(text)) for name, text in texts.items()}
    stems = {name: set(_WORD.findall(PurePosixPath(name).stem)) for name in texts}
    return {name for name in texts if any(stems[name] <= words[other] for other in texts if other != name)}


def _find_entry(files: dict[str, bytes], sources: list[str], main: str, language: Language) -> str:
    """The source that starts the program: the first of several rules that leaves just one decides."""
    stems = {name: PurePosixPath(name).stem for name in sources}
    unit_tests = {
        each for stem in stems.values() for each in (f"test_{stem}", f"{stem}_test", f"{stem}.test")
    }
    sources = [name for name in sources if stems[name] not in {*unit_tests, "__init__"}] or sources
    texts = {name: decode_lossy(files[name]) for name in sources}
    pattern, mentioned = language.entry_pattern, _mentioned(texts)
    # `import { hello } from "./util.js"` imports util.js, though util.js mentions hello too.
    imported = {stem for text in texts.values() for stem in re.findall(r"\./([\w-]+)", text)}
    for candidates in (
        sources,
        [name for name in sources if stems[name] == "__main__"],
        [name for name in sources if name.lower() == main.lower()],
        [name for name in sources if pattern and re.search(pattern, texts[name], re.MULTILINE)],
        [name for name in sources if name not in mentioned],
        [name for name in sources if stems[name].lower() == PurePosixPath(main).stem.lower()],
        [name for name in sources if stems[name] not in imported],
        [name for name in sources if "/" not in name],
    ):
        if len(candidates) == 1:
            return candidates[0]
    raise CompileError(f"cannot tell which of {', '.join(sources)} starts the program: name it {main}")


def _by_classes(
    files: dict[str, bytes], sources: list[str], entry: str | None, main: PurePosixPath
) -> Layout:
    """Names each source for its public class, and finds the class to start. `entry` is a file or a class."""
    from judge.languages.classes import read_declarations

    texts, renamed, found = {}, {}, []
    for known in sources:
        text = decode_lossy(files[known])
        path = main if len(sources) == 1 else PurePosixPath(known)
        declared = read_declarations(text, path.stem)
        name = str(path.with_name((declared.public_class or path.stem) + main.suffix))
        if name in files or len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
            name = known
        files[name], texts[name] = files.pop(known), text
        if name != known:
            renamed[name] = known
        found += [(name, each) for each in declared.mains]
    if not found:
        return Layout(files, list(texts), "", renamed)
    mentioned = _mentioned(texts)
    # Each class that has `main` is ranked by these tests, the most important first.
    ranks = [
        (
            entry in (renamed.get(name, name), each.name),
            entry == each.name,
            each.is_classic,
            not each.is_nested,
            PurePosixPath(name).name == main.name,
            name not in mentioned,
            each.is_public,
            each.name.rpartition(".")[2] == PurePosixPath(renamed.get(name, name)).stem,
            each.name.rpartition(".")[2] == main.stem,
        )
        for name, each in found
    ]
    best_rank = max(ranks)
    best = {each.name: name for (name, each), rank in zip(found, ranks, strict=True) if rank == best_rank}
    if len(best) > 1:
        raise CompileError(f"cannot tell which of {', '.join(best)} starts the program: name it {main.stem}")
    [(main_class, name)] = best.items()
    return Layout(files, list(texts), name, renamed, main_class)
