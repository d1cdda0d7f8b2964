"""Reads from a source's text which other files it asks for. A language's `imports` key picks the rules.

Nothing is run, so an import of a computed name is missed, and one in a branch that is never taken counts.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from judge.model import Frozen


class Import(Frozen):
    """One file that is wanted. The first of these paths that exists is the one."""

    near: tuple[str, ...]  # relative to the file that imports it
    searched: tuple[str, ...] = ()  # relative to the starting source's folder, or to a library folder
    span: tuple[int, int] = (0, 0)  # where the directive stands, if it can be replaced by the file's text


class Rules(Frozen):
    scan: Callable[[str, str], Iterator[Import]]  # takes a file's text, and its name without the extension
    extensions: tuple[str, ...] = ()  # of the files that may be imported, besides the language's own


_MAX_PACKAGE_DEPTH = 20

# Each pattern matches comments and strings too, so as to step over them. They need not be closed.
_COMMENT = r"//(?:\\\r?\n|[^\n])*|/\*[\s\S]*?(?:\*/|\Z)"
_QUOTED = r""""(?:\\[\s\S]|[^"\\\n])*+"?|'(?:\\[\s\S]|[^'\\\n])*+'?"""
_TRIPLE_QUOTED = r'"""(?:\\[\s\S]|[^\\])*?(?:"""|\Z)' r"|'''(?:\\[\s\S]|[^\\])*?(?:'''|\Z)"
# A number comes first, since 1'000 opens no character.
C_NOT_CODE = rf"""{_COMMENT}|\b\d[\w']*|R"(?P<mark>[^\s(]{{0,16}})\([\s\S]*?(?:\)(?P=mark)"|\Z)|{_QUOTED}"""


def _matches(text: str, wanted: str, skipped: str) -> Iterator[re.Match[str]]:
    """The matches of `wanted` outside those of `skipped`."""
    found = re.finditer(f"(?P<wanted>{wanted})|{skipped}", text, re.MULTILINE)
    return (match for match in found if match["wanted"])


def _c(text: str, stem: str) -> Iterator[Import]:
    wanted = r'^[ \t]*#[ \t]*include[ \t]*(?:"(?P<quoted>[^"\n]+)"|<(?P<angled>[^>\n]+)>)'
    for match in _matches(text, wanted, C_NOT_CODE):
        name = match["quoted"] or match["angled"]
        # <math.h> means the system's header, even beside a file of that name.
        if match["quoted"] or not is_system_header(name):
            yield Import((name,) if match["quoted"] else (), (name,), match.span())


def c_code(text: str) -> str:
    """C or C++ source without its comments."""
    return re.sub(C_NOT_CODE, lambda match: " " if match[0].startswith("/") else match[0], text)


def is_system_header(name: str) -> bool:
    return name.startswith(("bits/", "sys/", "ext/")) or Path("/usr/include", name).is_file()


def _python(text: str, stem: str) -> Iterator[Import]:
    names = r"(?:[\w., \t*]|\\\r?\n)+"
    wanted = (
        rf"\bfrom\b[ \t]*(?P<dots>\.*)(?P<module>[\w.]*)[ \t]*\bimport\b[ \t]*(?P<members>\([^()]*\)|{names})"
        rf"|\bimport[ \t]+(?P<modules>{names})"
        r"""|\b(?:import_module|__import__)\(["'](?P<named>[\w.]+)["']"""
        r"|^__all__[ \t]*=[ \t]*(?P<all>[\[(][^\])]*)"
    )
    for match in _matches(text, wanted, rf"#.*|{_TRIPLE_QUOTED}|{_QUOTED}"):
        listed = re.sub("#.*", "", match["members"] or match["modules"] or match["named"] or match["all"])
        level = 1 if match["all"] and stem == "__init__" else len(match["dots"] or "")
        if match["all"] and not level:
            continue
        # What is imported from a package may be a module of it, and so may whatever its __all__ names.
        for name in re.findall(r"(?:^|,)[\s(\[\\\"']*([\w.]+|\*)", listed):
            parts = [part for part in f"{match['module'] or ''}.{name}".split(".") if part not in ("", "*")]
            for count in range(1, min(len(parts), _MAX_PACKAGE_DEPTH) + 1):
                path = "../" * (level - 1) + "/".join(parts[:count])
                files = f"{path}/__init__.py", f"{path}.py"
                yield Import(files) if level else Import((), files)


def _java(text: str, stem: str) -> Iterator[Import]:
    code = re.sub(f"{_COMMENT}|{_TRIPLE_QUOTED}|{_QUOTED}", " ", text)
    declared = re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", code)
    packages = [each.replace(".", "/") for each in re.findall(r"\bimport\s+([\w.]+)\*", code)]
    # A class of one letter is another problem's solution, and an A in the source is a variable.
    for name in dict.fromkeys(re.findall(r"(?<![\w.])(?:[a-z_]\w*\.)*[A-Z]\w+", code)):
        file = name.replace(".", "/") + ".java"
        if name not in declared:
            yield Import(() if "." in name else (file,), (file, *(package + file for package in packages)))


def _rust(text: str, stem: str) -> Iterator[Import]:
    wanted = (
        r'#\[path\s*=\s*"(?P<path>[^"\n]+)"\]\s*(?:pub\S*\s+)?mod\s+\w+|\binclude!\(\s*"(?P<text>[^"\n]+)"'
        r"|\bmod\s+(?P<module>\w+)\s*;"
    )
    for match in _matches(text, wanted, rf"""{_COMMENT}|'\\?"'|"(?:\\[\s\S]|[^"\\])*+"?"""):
        if module := match["module"]:
            files = f"{module}.rs", f"{module}/mod.rs"
            yield Import((*(f"{stem}/{file}" for file in files), *files), files)
        else:
            yield Import((match["path"] or match["text"],))


def _javascript(text: str, stem: str) -> Iterator[Import]:
    wanted = r"""\b(?:require\s*\(|import\s*\(?|from)\s*["'`](?P<path>\.\.?/[^"'`\n]*)["'`]"""
    for match in _matches(text, wanted, f"{_COMMENT}|{_QUOTED}"):
        yield Import(tuple(match["path"] + ending for ending in ("", ".js", "/index.js")))


def _pascal(text: str, stem: str) -> Iterator[Import]:
    skipped = r"\{[^}]*\}?|\(\*[\s\S]*?(?:\*\)|\Z)|//.*"
    wanted = r"(?i:\{\$i(?:nclude)?\s+'?(?P<file>[^\s'}]+)|\buses\b(?P<units>[^;]*))"
    for match in _matches(text, wanted, f"{skipped}|'[^'\n]*'?"):
        if file := match["file"]:
            yield Import((file, f"{file}.inc"), (file, f"{file}.inc"))
        for unit in re.findall(r"(?:^|,)\s*([\w.]+)", re.sub(skipped, " ", match["units"] or "")):
            spellings = unit, unit.lower(), unit.upper()
            files = tuple(name + ending for name in spellings for ending in (".pp", ".pas"))
            yield Import(files, files)


def _ruby(text: str, stem: str) -> Iterator[Import]:
    wanted = r"""\brequire(?P<relative>_relative)?[ \t(]*["'](?P<path>[^"'\n]+)["']"""
    for match in _matches(text, wanted, f"#.*|{_QUOTED}"):
        files = (match["path"].removesuffix(".rb") + ".rb",)
        yield Import(files) if match["relative"] else Import((), files)


def _php(text: str, stem: str) -> Iterator[Import]:
    wanted = (
        r"\b(?:require|include)(?:_once)?[\s(]*(?P<here>(?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?"
        r"""["'](?P<path>[^"'\n]+)["']"""
    )
    for match in _matches(text, wanted, f"#.*|{_COMMENT}|{_QUOTED}"):
        path = match["path"]
        yield Import((path.lstrip("/"),)) if match["here"] else Import((path,), (path,))


RULES = {
    "c": Rules(_c, (".c", ".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp")),
    "python": Rules(_python),
    "java": Rules(_java),
    "rust": Rules(_rust),
    "javascript": Rules(_javascript),
    "pascal": Rules(_pascal, (".inc",)),
    "ruby": Rules(_ruby),
    "php": Rules(_php, (".inc",)),
}
