"""Notices a program that expects its data in named files, as some contests give it."""

import re

from judge.languages import Executable

# A whole name such as "input.txt", or the ending that is added to a name, as in `name + ".in"`.
_DATA_FILE = re.compile(r"""["']([\w./{}-]{0,80}\.(?:in|inp|out|txt))["']""", re.IGNORECASE)
_COMMENT_LINE = re.compile(r"^[ \t]*(?://|#(?!\s*define)).*", re.MULTILINE)


def named_file_hint(executable: Executable) -> str:
    """A sentence to add where the program printed nothing. Empty if its sources name no data file."""
    for source in executable.sources or (executable.entry,):
        text = _COMMENT_LINE.sub("", (executable.folder / source).read_text(errors="replace"))
        if match := _DATA_FILE.search(text):
            name = f"*{match[1]}" if match[1][0] == "." and "/" not in match[1] else match[1]
            return (
                f"The source names the file {name}, "
                "but the program is given only standard input and standard output."
            )
    return ""
