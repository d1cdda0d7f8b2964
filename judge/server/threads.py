"""The web server's threads. Each keeps one connection to the database, however many clients there are."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from django.db import close_old_connections
from django.urls import Resolver404, resolve

_T = TypeVar("_T")

# Pages, submissions and event feeds have separate threads, so that one kind cannot hold up another.
_REQUEST_THREADS = ThreadPoolExecutor(8, "request")
# Submissions are stored one at a time. They keep their order here, but would not while waiting for SQLite.
_SUBMISSION_THREADS = ThreadPoolExecutor(2, "submission")
# A scoreboard comes from memory, so more threads would only fight over the interpreter.
_SCOREBOARD_THREAD = ThreadPoolExecutor(1, "scoreboard")
_STREAM_THREADS = ThreadPoolExecutor(3, "stream")
_SCOREBOARD_ROUTES = ("scoreboard", "featured-scoreboard")

resolved = lru_cache(maxsize=256)(resolve)  # Django tries every route in turn


def threads_for(method: str, path: str) -> ThreadPoolExecutor:
    if method == "POST" and path.endswith(("/submit", "/submissions")):
        return _SUBMISSION_THREADS
    return _SCOREBOARD_THREAD if method == "GET" and _is_scoreboard(path) else _REQUEST_THREADS


def _is_scoreboard(path: str) -> bool:
    """Whether it is any contest's scoreboard page. Few other paths have to be resolved to tell."""
    with suppress(Resolver404):
        return path.endswith("/scoreboard") and resolved(path).view_name in _SCOREBOARD_ROUTES
    return False


async def in_thread(function: Callable[..., _T], *args: object) -> _T:
    """Lets asynchronous code, such as an event feed, call a function that uses the database."""

    def call() -> _T:
        close_old_connections()
        return function(*args)

    return await asyncio.get_running_loop().run_in_executor(_STREAM_THREADS, call)
