"""Reads the classes that a Java source declares, for languages whose commands use `{main_class}`."""

import re

from judge.model import Frozen

# Comments and literals. Each also matches if it is never closed, so any source takes only one pass.
_NOT_CODE = re.compile(
    r'//[^\r\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.?|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|\'(?:\\.|[^\'\\\n])*+\'?',
    re.DOTALL,
)
_TOKEN = re.compile(r"[\w$]+|\S")
_KINDS = ("class", "interface", "enum", "record")
_ARGUMENTS = re.compile(r"(?:@ \S+ |final )*(?:java \. lang \. )?String (?:\[ \] \S+|\. \. \. \S+|\S+ \[ \])")
_MAX_ARGUMENT_TOKENS = 20
_MAX_MAINS = 100  # a nested class's name includes its outer classes', so many could fill memory


class MainClass(Frozen):
    name: str  # as the runtime wants it: `package.Outer$Inner`
    is_classic: bool  # `static void main(String[])`, which every version can start
    is_nested: bool
    is_public: bool


class Declarations(Frozen):
    public_class: str | None  # the file must be named for it
    mains: tuple[MainClass, ...]


def read_declarations(source: str, file_stem: str) -> Declarations:
    """A `main` outside any class belongs to one that is named for the file."""
    tokens = _TOKEN.findall(_NOT_CODE.sub(" ", source))
    package, public_class = "", None
    mains: list[MainClass] = []
    blocks: list[str | None] = []  # for each open brace, the class that it begins, if any
    other_blocks = depth = 0  # open braces that begin no class; open parentheses
    header: list[str] = []  # the tokens since the last statement or brace, without those in parentheses
    for index, token in enumerate(tokens):
        if token == "main" and header[-1:] == ["void"] and not other_blocks and not depth:
            after = tokens[index + 1 : index + _MAX_ARGUMENT_TOKENS]
            arguments = " ".join(after[1 : after.index(")")]) if ")" in after else "?"
            if (not arguments or _ARGUMENTS.fullmatch(arguments)) and len(mains) < _MAX_MAINS:
                name = package + ("$".join(filter(None, blocks)) or file_stem)
                is_classic = bool(arguments) and "static" in header
                mains.append(MainClass(name, is_classic, len(blocks) > 1, blocks[:1] == [public_class]))
                header = []
        if token in "()":
            depth += 1 if token == "(" else -1
        elif depth:
            continue
        elif token == "{":
            declared = _declared_class(header)
            if declared and not blocks and "public" in header:
                public_class = public_class or declared
            blocks.append(declared)
            other_blocks += declared is None
            header = []
        elif token in ";}":
            if header[:1] == ["package"]:
                package = "".join(header[1:]) + "."
            if token == "}" and blocks:
                other_blocks -= blocks.pop() is None
            header = []
        else:
            header.append(token)
    return Declarations(public_class, tuple(mains))


def _declared_class(header: list[str]) -> str | None:
    for before, word, name in zip(["", *header], header, header[1:], strict=False):
        if word in _KINDS and before != "." and name.replace("$", "_").isidentifier() and name != "throws":
            return name
    return None
