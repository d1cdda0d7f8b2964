"""Joins Django to an ASGI server.

Django's own handler gives each request a new thread and database connection, and keeps both for as long as
the response streams. Here a view runs on a pooled thread, and an asynchronous stream then holds neither.
"""

import asyncio
import io
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import datetime
from importlib import import_module
from typing import IO, Any

from django.conf import settings
from django.contrib.auth import get_user
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import ResolverMatch
from django.utils import timezone

from judge.model import MIB
from judge.server.access import Visitor
from judge.server.models import User
from judge.server.threads import in_thread, resolved, threads_for
from judge.server.web.middleware import MAX_PACKAGE_BYTES

Scope = Any
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]


class _TooLarge(Exception):
    """Its argument is the size of the body, as far as that is known."""


class Handler(ASGIHandler):
    chunk_size = MIB

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._streams: set[asyncio.Future[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body: IO[bytes]
        try:
            body = await self.read_body(await _capped(scope, receive))
        except RequestAborted:
            return
        except _TooLarge as error:  # pass on only the size, and the site's middleware refuses it
            others = [header for header in scope["headers"] if header[0] != b"content-length"]
            scope, body = (
                {**scope, "headers": [*others, (b"content-length", b"%d" % error.args[0])]},
                io.BytesIO(),
            )
        response = await asyncio.get_running_loop().run_in_executor(
            threads_for(scope["method"], scope["path"]), self._respond, scope, body, timezone.now()
        )
        if not response.streaming:
            await self.send_response(response, send)
            return
        sending = asyncio.ensure_future(self.send_response(response, send))
        leaving = asyncio.ensure_future(receive())
        self._streams.add(sending)
        try:
            await asyncio.wait([sending, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not sending.done():
                return
            if sending.cancelled():
                await send({"type": "http.response.body"})
            else:
                sending.result()
        finally:
            self._streams.discard(sending)
            sending.cancel()
            leaving.cancel()

    def end_streams(self) -> None:
        """Ends the open event feeds, which would otherwise keep the server from stopping."""
        for stream in self._streams:
            stream.cancel()

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        request.resolver_match = resolved(request.path_info)
        return request.resolver_match

    def _respond(self, scope: Scope, body: IO[bytes], received: datetime) -> HttpResponseBase:
        with body:
            signals.request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body)
            if request:  # a submission must not be made late by its wait for a thread
                request.received = received  # type: ignore[attr-defined]
            response: HttpResponseBase = self.get_response(request) if request else refusal  # type: ignore[assignment]
            if isinstance(response, StreamingHttpResponse) and not response.is_async:
                response.streaming_content = _in_pieces(_spooled(response))
            response.close()
            return response


def _spooled(response: StreamingHttpResponse) -> IO[bytes]:
    """A copy of the content that outlasts the response. A large one is kept on disk."""
    file = tempfile.SpooledTemporaryFile(MIB)  # noqa: SIM115 (_in_pieces closes it)
    for piece in response:
        file.write(piece)
    file.seek(0)
    return file


async def _in_pieces(file: IO[bytes]) -> AsyncIterator[bytes]:
    with file:
        while piece := await asyncio.to_thread(file.read, MIB):
            yield piece


async def _capped(scope: Scope, receive: Receive) -> Receive:
    """A `receive` that raises _TooLarge, as early as the size is known."""
    stated = int(next((value for name, value in scope["headers"] if name == b"content-length"), 0))
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if stated > limit and await in_thread(_may_upload_packages, scope):
        limit = MAX_PACKAGE_BYTES
    received = 0

    def refuse_excess(size: int) -> None:
        if size > limit:
            raise _TooLarge(size)

    async def receive_capped() -> Any:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        refuse_excess(received)
        return message

    refuse_excess(stated)
    return receive_capped


def _may_upload_packages(scope: Scope) -> bool:
    request = ASGIRequest({**scope, "query_string": b""}, io.BytesIO())
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    user = get_user(request)
    return isinstance(user, User) and Visitor(user).may_upload_packages
