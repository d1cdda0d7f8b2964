"""The few threads that may block. Each keeps one connection to the database, however many clients wait."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import close_old_connections

_T = TypeVar("_T")

# Apart, so that pages, submissions and live connections cannot queue in front of each other.
_REQUEST_THREADS = ThreadPoolExecutor(8, "request")
# Submissions are stored one at a time. Waiting here is in order, and waiting for SQLite's lock is not.
_SUBMISSION_THREADS = ThreadPoolExecutor(2, "submission")
# A scoreboard comes from memory, so more threads would only fight over the interpreter.
_SCOREBOARD_THREAD = ThreadPoolExecutor(1, "scoreboard")
_STREAM_THREADS = ThreadPoolExecutor(3, "stream")


def threads_for(method: str, path: str) -> ThreadPoolExecutor:
    if method == "POST" and path.endswith(("/submit", "/submissions")):
        return _SUBMISSION_THREADS
    return _SCOREBOARD_THREAD if method == "GET" and path == "/scoreboard" else _REQUEST_THREADS


async def in_thread(function: Callable[..., _T], *args: object) -> _T:
    """How a live connection reaches the database."""

    def call() -> _T:
        close_old_connections()
        return function(*args)

    return await asyncio.get_running_loop().run_in_executor(_STREAM_THREADS, call)
