"""The files that a package hands to contestants, such as a testing tool."""

from pathlib import Path

from judge.packages.paths import files_below, may_show


def read_attachments(package: Path, subfolder: str = "attachments") -> dict[str, Path]:
    """The files of the subfolder by their relative names, without those that link to a private file."""
    folder = package / subfolder
    files = files_below(folder, needed=()) if folder.is_dir() else {}
    return {name: path for name, path in files.items() if may_show(path, package)}
