"""Notices a program that expects its data in named files when it gets none, or the other way round."""

import re
from collections.abc import Iterator

from judge.languages import Executable

# A whole name such as "input.txt", or the ending that is added to a name, as in `name + ".in"`.
_NAME = r"""["']([\w./{}-]{0,80}\.(?i:in|inp|out|txt))["']"""
_NAMED = re.compile(_NAME)
_OPENED = re.compile(rf"(?:\bf(?:re)?open|\bifstream \w{{1,40}}) ?\( ?{_NAME}")
_TESTED_FIRST = re.compile(r"\bif ?\( ?f(?:re)?open")
_COMMENT_LINE = re.compile(r"^[ \t]*(?://|#(?!\s*define)).*", re.MULTILINE)
# Many templates open files only on their author's machine, in a block like this.
_LOCAL_BLOCK = re.compile(
    r"# ?if(?:def (?!ONLINE_JUDGE)|ndef ONLINE_JUDGE| defined\W{0,3}LOCAL| !defined\W{0,3}ONLINE_JUDGE)"
    r".{0,500}?# ?e[ln]",
    re.DOTALL,
)


def unread_file_hint(executable: Executable, input_file: str) -> str:
    """A sentence to add to a crash's message, if no source names the problem's input file."""
    stem = input_file.partition(".")[0]  # a source may add the ending to this
    names_it = re.compile(rf"""["']{re.escape(stem)}[."']""")
    if any(map(names_it.search, _texts(executable))):
        return ""
    return f"The input must be read from the file {input_file}."


def named_file_hint(executable: Executable, *, only_if_opened: bool = False) -> str:
    """A sentence to add to a failure's message. Empty if the sources name no data file.

    Where the program crashed or printed something, a mere name says too little: pass `only_if_opened`.
    """
    is_debug = "LOCAL" in executable.language.env
    for text in _texts(executable):
        text = _COMMENT_LINE.sub("", text if is_debug else _LOCAL_BLOCK.sub("", text))
        match = (_OPENED if only_if_opened else _NAMED).search(text)
        if match and not _TESTED_FIRST.search(text):
            name = f"*{match[1]}" if match[1][0] == "." and "/" not in match[1] else match[1]
            return (
                f"The source names the file {name}, "
                "but the program is given only standard input and standard output."
            )
    return ""


def _texts(executable: Executable) -> Iterator[str]:
    for source in executable.sources or (executable.entry,):
        yield (executable.folder / source).read_text(errors="replace")
