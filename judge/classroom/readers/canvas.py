"""Canvas: one flat folder of `familygiven[_LATE]_USERID_FILEID_ORIGINAL`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from judge.classroom.download import TYPED_WORK, Context, Download, HandIn, Sender, Unplaced

_NAME = (
    r"(?:(?P<anonymous_late>LATE_)?anon_(?P<anonymous>[0-9A-Za-z]{5})"
    r"|(?P<name>[^\sA-Z]*?)(?P<late>_LATE|_late)?_(?P<user>\d+))"
    r"_(?:(?P<file>\d+)_(?P<original>.+)|(?:text|link)\.html)"
)
# Canvas adds this to the name of a file if the student has uploaded that name before.
_COPY_NUMBER = re.compile(r"-(?:[1-9]\d{0,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$")
_LEAST_FILE_ID = 100

_File = tuple[Path, re.Match[str]]


def read(context: Context, folder: Path, paths: Sequence[Path]) -> Download | None:
    files = [(path, match) for path, match in context.matching(paths, _NAME) if path.is_file()]
    is_expected = context.forced or (context.roster and context.roster.platform == "canvas")
    if not files or not (is_expected or _has_real_ids(files)):
        return None
    context.refuse_others(paths, (path for path, _ in files))
    by_user = defaultdict(list)
    for path, match in files:
        by_user[match["user"] or match["anonymous"]].append((path, match))
    return Download([_hand_in(context, user, own) for user, own in by_user.items()])


def _has_real_ids(files: Sequence[_File]) -> bool:
    """A teacher's own names, such as `kim_2025_1_sum.py`, can fit the pattern too."""
    ids = [int(match["file"]) for _, match in files if match["file"]]
    users = {(match["user"], match["name"]) for _, match in files}
    are_distinct = len(set(ids)) == len(ids) and len({user for user, _ in users}) == len(users)
    return are_distinct and min(ids, default=0) >= _LEAST_FILE_ID


def _hand_in(context: Context, user: str, files: Sequence[_File]) -> HandIn:
    name = files[0][1]["name"] or f"anon_{user}"
    uploads = {path: PurePosixPath(match["original"]) for path, match in files if match["original"]}
    refused = [Unplaced(match[0], TYPED_WORK) for path, match in files if path not in uploads]
    readings = {path: _readings(context, upload.stem) for path, upload in uploads.items()}
    certain = {context.assigned(stems[0]) for stems in readings.values() if len(stems) == 1}
    restored, is_undecided = [], False
    for path, match in files:
        if path not in uploads:
            continue
        # Another file of the student's may settle which problem this one is for.
        stems = [each for each in readings[path] if context.assigned(each) not in certain] or readings[path]
        if len(stems) == 1:
            restored.append((stems[0] + uploads[path].suffix, path))
            continue
        first, second = map(context.assigned, stems)
        reason = f"it may be for '{first}' or for '{second}', as Canvas numbers repeated uploads; rename it"
        refused.append(Unplaced(match[0], reason))
        is_undecided = True
    restored.sort(key=lambda each: each[0] != uploads[each[1]].name)  # a name that was not changed stays
    return HandIn(
        senders=(Sender(name, platform_id=user),),
        path=context.gather(restored) if restored else None,
        shown=f"{name}_{user}",
        marked_late=any(match["late"] or match["anonymous_late"] for _, match in files),
        refused=tuple(refused),
        is_undecided=is_undecided,
    )


def _readings(context: Context, stem: str) -> list[str]:
    """What the student may have called the file. There are two readings only if each names a problem."""
    shorter = _COPY_NUMBER.sub("", stem) or stem
    if shorter == stem or not context.assigned(stem):
        return [shorter]
    return [shorter, stem] if context.assigned(shorter) else [stem]
