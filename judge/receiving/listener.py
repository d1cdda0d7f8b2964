"""A web server on the loopback addresses, which takes problems from the extension and from nothing else."""

import errno
import queue
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from judge.errors import PackageError, UsageError
from judge.packages.companion import MAX_BYTES, Task, read_task

# The extension sends each problem to all of these without being told to. CPH and CP Editor use the last two.
USUAL_PORTS = (10043, 10042, 6174, 4244, 1327, 10045, 27121)

_ADDRESSES = {socket.AF_INET: "127.0.0.1", socket.AF_INET6: "::1"}
_EXTENSION = re.compile(r"(chrome|moz|safari-web|ms-browser)-extension://[\w{}-]+")
_LOCAL_HOST = re.compile(r"(localhost\.?|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_MAX_CONNECTIONS = 16
_MAX_WAITING = 256
_POLL_S = 0.1

Inbox = queue.Queue[Task | str]  # a text says why a request was refused


@contextmanager
def listening(port: int | None, inbox: Inbox) -> Iterator[int]:
    """Fills `inbox` from other threads, and gives the port. Without one, takes the first free usual port."""
    for candidate in USUAL_PORTS if port is None else (port,):
        with ExitStack() as stack:
            try:
                servers = _bind(candidate, inbox, stack)
            except OSError as error:
                cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
                continue
            for server in servers:
                threading.Thread(target=server.serve_forever, args=(_POLL_S,), daemon=True).start()
                stack.callback(server.shutdown)
            yield servers[0].server_address[1]
            return
    raise UsageError(f"cannot listen on port {candidate}: {cause}. Choose another with --port.")


def new_inbox() -> Inbox:
    return queue.Queue(_MAX_WAITING)


def _bind(port: int, inbox: Inbox, stack: ExitStack) -> list["_Server"]:
    """A browser may take `localhost` for either address. A machine may lack IPv6."""
    servers: list[_Server] = []
    for family, address in _ADDRESSES.items():
        try:
            servers.append(stack.enter_context(_Server(family, (address, port), inbox)))
            port = servers[0].server_address[1]
        except OSError as error:
            if not servers or error.errno == errno.EADDRINUSE:
                raise
    return servers


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 64

    def __init__(self, family: socket.AddressFamily, address: tuple[str, int], inbox: Inbox) -> None:
        self.address_family, self.inbox = family, inbox
        self.places = threading.Semaphore(_MAX_CONNECTIONS)
        super().__init__(address, _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 5

    def handle(self) -> None:
        if self.server.places.acquire(timeout=self.timeout):
            try:
                with suppress(OSError):  # the extension does not wait long for the reply
                    super().handle()
            finally:
                self.server.places.release()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are reported through the inbox."""

    def do_POST(self) -> None:
        status, item = self._receive()
        try:
            self.server.inbox.put_nowait(item)
        except queue.Full:
            status = HTTPStatus.SERVICE_UNAVAILABLE if status is HTTPStatus.OK else status
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def _receive(self) -> tuple[HTTPStatus, Task | str]:
        # A browser names the sender of every POST in Origin, and a page cannot change that.
        origin, host = self.headers["Origin"], self.headers["Host"]
        if (origin is not None and not _EXTENSION.fullmatch(origin)) or not _LOCAL_HOST.fullmatch(host or ""):
            return HTTPStatus.FORBIDDEN, f"refused a request from a web page ({str(origin or host)[:100]})"
        length = self.headers["Content-Length"] or ""
        if not re.fullmatch(r"[0-9]{1,18}", length):
            return HTTPStatus.LENGTH_REQUIRED, "refused a request that did not give its length"
        if int(length) > MAX_BYTES:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"refused a request of over {MAX_BYTES >> 20} MiB"
        try:
            return HTTPStatus.OK, read_task(self.rfile.read(int(length)), "refused a request")
        except PackageError as error:
            return HTTPStatus.BAD_REQUEST, str(error)
