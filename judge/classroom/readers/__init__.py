"""Finds out who handed in which files. Each platform has a module here, and a line in PLATFORMS."""

from pathlib import Path, PurePosixPath

from judge.classroom.download import Context, Download, Platform
from judge.classroom.readers import blackboard, brightspace, canvas, folders, github, gradescope, moodle
from judge.errors import UsageError
from judge.packages.archive import unpack
from judge.packages.paths import MAX_DEPTH, is_archive

# The layouts that are easiest to tell come first.
PLATFORMS = (
    Platform("gradescope", "Gradescope", gradescope.read),
    Platform("moodle", "Moodle", moodle.read),
    Platform("blackboard", "Blackboard", blackboard.read),
    Platform("brightspace", "Brightspace", brightspace.read),
    Platform("canvas", "Canvas", canvas.read),
    Platform("github", "GitHub Classroom", github.read),
)
FOLDERS = "folders"  # stands for a platform's id where the teacher named the files


def read_download(source: Path, context: Context) -> tuple[Platform | None, Download]:
    """Reads a folder or a zip. The platform is None for plain folders."""
    if not source.is_dir() and not is_archive(source):
        cause = "not a folder or a zip file" if source.exists() else "no such file or folder"
        raise UsageError(f"{source}: {cause}")
    top = source if source.is_dir() else unpack(source, keep_top_folder=True, strict_names=True)
    folder = top = top.resolve()
    platforms = [each for each in PLATFORMS if context.forced in (None, each.id)]
    for _ in range(MAX_DEPTH):
        paths = context.children(folder, PurePosixPath(), [])
        for platform in platforms:
            if download := platform.read(context, folder, paths):
                context.children(folder, PurePosixPath(), context.strays)
                return platform, download
        inner = [path for path in paths if path.is_dir()]
        if len(inner) != 1:
            break
        [folder] = inner
    if context.forced not in (None, FOLDERS):
        raise UsageError(f"{source}: nothing in it is named as in a download from {platforms[0].name}")
    return None, folders.read(context, top)
