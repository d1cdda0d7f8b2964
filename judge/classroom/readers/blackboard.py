"""Blackboard: one flat folder of `ASSIGNMENT_USERNAME_attempt_TIME_ORIGINAL`, and receipts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from judge.classroom.download import Context, Download, HandIn, Sender, Unplaced, name_of, shared_start
from judge.errors import UsageError
from judge.model import MIB
from judge.naming import tidy
from judge.text import decode_lossy

# The word for an attempt, and the labels in a receipt, may be translated.
_NAME = r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|\.txt)"
_SENDER = re.compile(r"[^:]*: *(?P<name>.*) \((?P<username>.+)\)")


def read(context: Context, folder: Path, paths: Sequence[Path]) -> Download | None:
    if not (found := [(path, match) for path, match in context.matching(paths, _NAME) if path.is_file()]):
        return None
    context.refuse_others(paths, (path for path, _ in found))
    attempts: dict[tuple[str, str], dict[Path, str | None]] = defaultdict(dict)
    for path, match in found:
        attempts[tidy(match["head"]), match["time"]][path] = match["original"]
    senders, hand_ins = {}, []
    for (head, _), files in attempts.items():
        named = _SENDER.fullmatch(next(iter(_receipt(files)), ""))
        if named and head.endswith(f"_{named['username']}"):
            senders[head] = Sender(named["name"], (named["username"],))
    # Both the title and a username may hold underscores. Without receipts, the title is what all share.
    titles = [head.removesuffix(sender.ids[0]) for head, sender in senders.items()]
    title = shared_start(titles or [head for head, _ in attempts], "_")
    for (head, time), files in attempts.items():
        username = head.removeprefix(f"{title}_") if title else head.rpartition("_")[2]
        sender = senders.get(head) or Sender(username, (username,))
        values = [line.partition(": ")[2] for line in _receipt(files)]
        originals = {stored: original for original, stored in pairwise(values)}
        restored = [(originals.get(name_of(path)) or name, path) for path, name in files.items() if name]
        shown = f"{sender.ids[0]}_{time}"
        hand_ins.append(
            HandIn(
                senders=(sender,),
                path=context.gather(restored) if restored else None,
                shown=shown,
                when=_moment(time, next(iter(files))),
                refused=() if restored else (Unplaced(shown, "this attempt holds no file"),),
            )
        )
    return Download(hand_ins, title)


def _receipt(files: dict[Path, str | None]) -> list[str]:
    """Its lines. The first names the student, and each file's original name comes before its stored one."""
    for path, original in files.items():
        if original is None:
            with path.open("rb") as file:
                return list(map(tidy, decode_lossy(file.read(MIB)).splitlines()))
    return []


def _moment(time: str, path: Path) -> datetime:
    try:
        return datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        raise UsageError(f"{name_of(path)}: {time} is not a date and time; rename the file") from None
