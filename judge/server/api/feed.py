"""Streams a journal to any number of clients, who share one poll of the database and hold no thread."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from functools import lru_cache

from django.db import Error as DatabaseError

from judge.server.access import Viewer
from judge.server.api.journal import Journal
from judge.server.standings import BOARDS_KEPT
from judge.server.threads import in_thread

KEEP_ALIVE_S = 15.0  # well within the time-outs of proxies
_POLL_S = 0.25
_POLL_S_A_FOLLOWER = 0.002  # with many clients, poll less often, since each batch wakes them all
_LINES_AT_ONCE = 400

_log = logging.getLogger(__name__)


class Feed:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._turn = asyncio.Lock()
        self._fresh_at = float("-inf")
        self._followers = 0
        self._waiting: asyncio.Future[None] | None = None

    async def follow(self, position: int, is_allowed: Callable[[], bool]) -> AsyncIterator[bytes]:
        """The lines from `position` on. Unless they are open to all, each batch needs `is_allowed`."""
        lines = self.journal.lines
        await self._refresh(time.monotonic())
        sent_at = time.monotonic()
        while self.journal.is_open_to_all or await in_thread(is_allowed):
            is_complete = self.journal.is_complete  # read first, as another thread adds the last lines
            while batch := lines[position : position + _LINES_AT_ONCE]:
                position += len(batch)
                yield b"".join(batch)
                sent_at = time.monotonic()
                await asyncio.sleep(0)  # a long replay must let others in
            if is_complete:
                return
            if time.monotonic() - sent_at >= KEEP_ALIVE_S:
                yield b"\n"
                sent_at = time.monotonic()
            if self._waiting is None or self._waiting.done():
                self._waiting = asyncio.ensure_future(self._wait_for_news(position))
            self._followers += 1
            try:
                await asyncio.shield(self._waiting)
            finally:
                self._followers -= 1

    async def _refresh(self, asked_at: float) -> None:
        async with self._turn:
            if self._fresh_at < asked_at:
                began = time.monotonic()
                await in_thread(self.journal.refresh)
                self._fresh_at = began

    async def _wait_for_news(self, known: int) -> None:
        deadline = time.monotonic() + KEEP_ALIVE_S / 3
        while len(self.journal.lines) == known and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_S)
            await asyncio.sleep(min(self._followers * _POLL_S_A_FOLLOWER, 2))
            try:
                await self._refresh(time.monotonic())
            except DatabaseError as error:  # clients stay connected while it restarts
                _log.warning("The event feed is waiting for the database: %s", error)
                await asyncio.sleep(1)


def feed_for(viewer: Viewer) -> Feed:
    """The organisers' feed for an organiser, and the public feed for everyone else."""
    return _feed(viewer.contest.pk, viewer.contest.created.timestamp(), viewer.is_organiser)


@lru_cache(maxsize=BOARDS_KEPT)
def _feed(contest_id: int, created_s: float, for_organisers: bool) -> Feed:
    return Feed(Journal(contest_id, for_organisers=for_organisers))
