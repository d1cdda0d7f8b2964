"""Decides which links of a package may be followed, and which linked files contestants may see.

A link may lead anywhere in its package, or in the repository or contest that the package lies in. What
came out of a zip lies in the cache, and has no such surroundings. Nothing here reads a file's content.
"""

import os
import re
import stat
from pathlib import Path

from judge.folders import cache_folder

_REPOSITORY_MARKERS = (".git", ".hg", ".svn")
_CONTEST_MARKERS = ("contest.yaml", "contest.yml", "contest.xml", "problems.yaml", "problemset.yaml")
_SHARED_HIDDEN_FILE = ".timelimit"

# Words in the path of a link's target. A plural counts as its singular.
_PRIVATE_WORDS = frozenset(
    ("secret", "private", "hidden", "jury", "solution", "sol", "submission", "editorial", "answer", "case")
)
_PUBLIC_WORDS = frozenset((
    "statement", "sample", "example", "doc", "image", "img", "figure", "picture", "asset", "attachment",
    "public", "common", "shared",
))  # fmt: skip


def why_not_followed(path: Path, package: Path) -> str | None:
    """Why `path`, which is written as a path below `package`, may not be read. None if it may."""
    root, real = _real(package), _real(path)
    is_inside = real.is_relative_to(root)
    if is_inside:
        if any(part in _REPOSITORY_MARKERS for part in real.relative_to(root).parts):
            return "leads into the repository's own files; put a copy of the file in the package"
    elif (around := _surroundings(root)) is None or not real.is_relative_to(around):
        return "leads out of the package; put a copy of the file inside it"
    elif any(part[0] == "." and part != _SHARED_HIDDEN_FILE for part in real.relative_to(around).parts):
        return "leads to a hidden file or folder; put a copy of the file in the package"
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None if is_inside else f"leads to {real}, which does not exist"
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    if stat.S_ISDIR(mode) and path.is_symlink():
        holders = (_real(parent) for parent in path.parents if parent.is_relative_to(package))
        if any(holder.is_relative_to(real) for holder in holders):
            return "links to a folder that holds it; remove the link"
    return None if stat.S_ISREG(mode) or stat.S_ISDIR(mode) else "is neither a file nor a folder; remove it"


def is_linked(path: Path, package: Path) -> bool:
    """Whether `path` is a link, or lies below one, within `package`."""
    return _real(path) != Path(os.path.normpath(_real(package) / os.path.relpath(path, package)))


def is_public(path: Path, package: Path) -> bool:
    """Whether a statement, picture or sample of the package may be shown to contestants.

    A link is shown only if its target is the same kind of file, and is not named as something private. A
    target outside the package must also be named as something public, such as `docs/sum.pdf`.
    """
    relative = Path(os.path.relpath(path, package))
    if ".." in relative.parts:
        return False
    if not is_linked(path, package):
        return True
    root, real = _real(package), _real(path)
    if why_not_followed(path, package) or _kind(real) != _kind(path):
        return False
    target = real.relative_to(os.path.commonpath((real, root / relative)))
    words = {word.removesuffix("s") for word in re.findall("[a-z]+", str(target).lower())}
    if words & _PRIVATE_WORDS or any(part[0] == "." for part in target.parts):
        return False
    return real.is_relative_to(root) or bool(words & _PUBLIC_WORDS)


def _kind(path: Path) -> str:
    return path.suffix.lower().replace(".out", ".ans")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links


def _surroundings(package: Path) -> Path | None:
    """The nearest repository that holds the package, or else the nearest contest."""
    if package.is_relative_to(cache_folder()):
        return None
    home = _real(Path.home())
    folders = []
    for folder in package.parents:
        # A home folder may be a repository of settings, and anyone can leave a marker in /tmp.
        if home.is_relative_to(folder) or folder.stat().st_mode & stat.S_ISVTX:
            break
        folders.append(folder)
    for markers in (_REPOSITORY_MARKERS, _CONTEST_MARKERS):
        for folder in folders:
            if any(os.path.lexists(folder / marker) for marker in markers):
                return folder
    return None
