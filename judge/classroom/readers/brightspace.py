"""Brightspace: `USERID-ASSIGNMENTID - Given Family - Mar 9, 2025 905 AM`, as a folder or a prefix."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from judge.classroom.download import Context, Download, HandIn, Sender
from judge.errors import UsageError
from judge.naming import tidy
from judge.standings.logs.times import parse_start

_NAME = (
    r"(?P<shown>(?P<user>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?))"
    r"(?: - (?P<original>.+))?"
)
_CLOCK = re.compile(r"(?<=\s)(\d{1,2})[:_]?(\d\d)(?=(?:\s?[AP]M)?$)", re.IGNORECASE)


def read(context: Context, folder: Path, paths: Sequence[Path]) -> Download | None:
    paths = [path for path in paths if path.name != "index.html"]
    if not (found := context.matching(paths, _NAME)):
        return None
    context.refuse_others(paths, (path for path, _ in found))
    attempts = defaultdict(list)
    for path, match in found:
        attempts[match["shown"]].append((path, match))
    hand_ins = []
    for shown, own in attempts.items():
        path, match = own[0]
        if match["original"] or len(own) > 1:
            path = context.gather((each["original"] or "", file) for file, each in own)
        sender = Sender(tidy(match["name"]), platform_id=match["user"])
        hand_ins.append(HandIn(senders=(sender,), path=path, shown=tidy(shown), when=_moment(match)))
    return Download(hand_ins)


def _moment(match: re.Match[str]) -> datetime:
    """Without the time, the last attempt could not be told from the others."""
    try:
        return parse_start(_CLOCK.sub(r"\1:\2", tidy(match["time"])))
    except ValueError:
        raise UsageError(
            f"{match[0]}: the date in this name cannot be read; "
            "set your Brightspace account's language to English, and download the submissions again"
        ) from None
