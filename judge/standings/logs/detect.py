"""Reads a contest from a path, after detecting whether it is a CSV log, an event feed or a package."""

import codecs
import sys
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from judge.errors import UsageError
from judge.model import MIB
from judge.naming import storable
from judge.packages.archive import unpack
from judge.packages.paths import is_archive
from judge.standings.logs.feed import Feed
from judge.standings.logs.log import Log, read_log

MAX_LOG_MIB = 100
MAX_EVENT_MIB = 100
_FEED_NAMES = ("event-feed.ndjson", "event-feed.json", "event-feed")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def read_source(path: Path, start: datetime | None = None) -> Log:
    """Reads a CSV log, an event feed, a contest package, or for `-` standard input."""
    name = storable(str(path))
    if path.suffix.lower() in _WORKBOOKS:
        raise UsageError(f"{name}: this is a workbook; save its sheet as CSV UTF-8")
    try:
        if name == "-":
            return _read_stream("standard input", sys.stdin.buffer, start)
        if path.is_dir() or is_archive(path):
            return _read_package(name, path if path.is_dir() else unpack(path))
        with path.open("rb") as file:
            return _read_stream(name, file, start)
    except OSError as error:
        raise UsageError(f"{name}: cannot be read: {error.strerror}") from error


def _read_package(name: str, folder: Path) -> Log:
    for file in _FEED_NAMES:
        if (folder / file).is_file():
            with (folder / file).open("rb") as stream:
                return _read_stream(f"{name}/{file}", stream, None)
    if not (folder / "submissions.json").is_file():
        raise UsageError(
            f"{name}: a contest package has event-feed.ndjson or submissions.json, and this has neither. "
            "For a folder of students' files, use `judge grade`."
        )
    feed = Feed(name)
    feed.read_responses(folder)
    return _log_of(feed)


def _read_stream(name: str, stream: BinaryIO, start: datetime | None) -> Log:
    head = stream.read(MIB).removeprefix(codecs.BOM_UTF8)
    if head.lstrip().startswith(b"<"):
        raise UsageError(
            f"{name}: this is XML or HTML; use a CSV log, or the JSON event feed of the Contest API"
        )
    if head.lstrip().startswith(b"{"):
        feed = Feed(name)
        first_lines = (head + _line(name, stream)).splitlines(keepends=True)
        feed.read_events(chain(first_lines, iter(lambda: _line(name, stream), b"")))
        return _log_of(feed)
    content = head + stream.read(MAX_LOG_MIB * MIB)
    if len(content) > MAX_LOG_MIB * MIB:
        raise UsageError(f"{name}: a log may be at most {MAX_LOG_MIB} MiB")
    return read_log(name, content, start)


def _line(name: str, stream: BinaryIO) -> bytes:
    line = stream.readline(MAX_EVENT_MIB * MIB)
    if len(line) == MAX_EVENT_MIB * MIB:
        raise UsageError(f"{name}: an event may be at most {MAX_EVENT_MIB} MiB")
    return line


def _log_of(feed: Feed) -> Log:
    contest, submissions = feed.contest(), feed.submissions()
    return Log(contest, submissions, warnings=tuple(feed.warnings))
