"""Finds testlib.h for a program whose package leaves it out. judge does not include the header."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.errors import PackageError
from judge.folders import config_folder
from judge.model import Content
from judge.packages.findings import read_small
from judge.packages.paths import inside

TESTLIB = "testlib.h"
TESTLIB_URL = "https://raw.githubusercontent.com/MikeMirzayanov/testlib/master/testlib.h"
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]testlib\.h[">]', re.MULTILINE)
_SYSTEM_HEADERS = (Path("/usr/local/include"), Path("/usr/include"))


def user_testlib() -> Path:
    """Where a user keeps the header for all the packages that omit it."""
    return config_folder() / TESTLIB


def includes_testlib(source: Content) -> bool:
    return bool(_INCLUDE.search(read_small(source)))


def omitted_testlib(
    sources: Mapping[str, Content], support: Mapping[str, Content], near: Sequence[Path]
) -> dict[str, Path]:
    """The header by its name, if the sources need one and the compiler lacks it. Raises PackageError.

    It is sought in the package's folders `near`, and then in the user's own.
    """
    if TESTLIB in sources or TESTLIB in support or not any(map(includes_testlib, sources.values())):
        return {}
    for path in (*(inside(folder, TESTLIB) for folder in near), user_testlib()):
        if path.is_file():
            return {TESTLIB: path}
    if any((folder / TESTLIB).is_file() for folder in _SYSTEM_HEADERS):
        return {}
    raise PackageError(
        f"{next(iter(sources))} needs {TESTLIB}, which the package lacks; "
        f"download {TESTLIB_URL} and save it as {user_testlib()}"
    )
