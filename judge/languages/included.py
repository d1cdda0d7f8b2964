"""Adds a problem's included files, such as a driver that calls the submission, to a submission."""

import re
from pathlib import PurePosixPath

from msgspec.structs import replace

from judge.config import Config, Language
from judge.errors import UsageError
from judge.languages.sources import as_utf8, detect_language, sources_in
from judge.model import Content, Problem, Program, read_content


def is_driver(name: str) -> bool:
    """Whether an included source of this name starts the program, in whichever folder it lies."""
    return PurePosixPath(name).stem.lower() in ("main", "__main__")


def with_included(program: Program, problem: Problem, config: Config) -> Program:
    """The submission with its language set and the problem's files added. Raises UsageError."""
    identifier = detect_language(program, config)
    language = config.languages[identifier]
    # Languages with the same extensions share included files, as PyPy does with Python.
    kin = [each for each, other in config.languages.items() if other.extensions == language.extensions]
    wrapper = next(filter(None, map(problem.wrappers.get, (identifier, *kin))), None)
    if wrapper and not program.from_package:
        program = _wrapped(program, language, *wrapper)
    included = next(filter(None, map(problem.included.get, (identifier, *kin, "default"))), None)
    if included is None:
        return replace(program, language=identifier)
    sources = _named_for_driver(program, included, language, problem.submission_stem)
    drivers = filter(is_driver, sources_in(language, included.sources))
    return replace(
        program,
        language=identifier,
        sources={name: each for name, each in sources.items() if name not in included.support}
        | dict(included.sources),
        support={name: each for name, each in program.support.items() if name not in included.sources}
        | dict(included.support),
        entry=included.entry or min(drivers, key=lambda name: name.count("/"), default=program.entry),
        flags=program.flags + included.flags,
        forks=bool(included.sources or included.support),  # a driver may call the submission in a new process
        from_package=program.from_package or included.from_package,
    )


def _wrapped(program: Program, language: Language, before: bytes, after: bytes) -> Program:
    code = list(program.sources) if len(program.sources) == 1 else sources_in(language, program.sources)
    if len(code) != 1:
        raise UsageError(
            f"{program.name}: this problem adds code around a submission, so give one source file"
        )
    text = as_utf8(read_content(program.sources[code[0]]))
    return replace(program, sources={**program.sources, code[0]: before + text + after})


def _named_for_driver(
    program: Program, included: Program, language: Language, stem: str | None
) -> dict[str, Content]:
    """The submitted files, with the source renamed to the name by which the included files import it."""
    sources = dict(program.sources)
    if stem is None or (name := stem + language.extensions[0]) in sources:
        return sources
    code = list(sources) if len(sources) == 1 else sources_in(language, sources)
    if len(sources) == 1 or (code and _imports(included, language, stem)):
        if len(code) > 1:
            raise UsageError(
                f"{program.name} has several source files, and the problem's own code imports the one "
                f"named {name}. Give that name to the file with the functions that the problem asks for."
            )
        sources[name] = sources.pop(code[0])
    return sources


def _imports(included: Program, language: Language, stem: str) -> bool:
    """Languages that start from one file find the others by name. The rest compile all that they get."""
    outside_comment = re.compile(rb"^(?!\s*(?:#|//|/?\*)).*\b%s\b" % re.escape(stem.encode()), re.MULTILINE)
    texts = (read_content(included.sources[name]) for name in sources_in(language, included.sources))
    return language.uses("entry") and any(map(outside_comment.search, texts))
