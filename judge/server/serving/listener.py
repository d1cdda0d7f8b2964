"""Takes a port and serves the site on it with uvicorn."""

import errno
import gc
import resource
import socket
import sys
from collections.abc import Callable

import uvicorn
from django.urls import get_resolver

from judge.errors import UsageError
from judge.server.outages import limit_idle_transactions
from judge.server.serving.handler import Handler

_BACKLOG = 2048
_OPEN_FILES = 10_240  # the most that macOS allows; the usual 1,024 would be the limit on live connections
_GRACE_S = 10
_IDLE_TRANSACTION_S = 20  # longer than a worker's limit, since a busy server's threads wait for each other
_IDLE_S = 30  # longer than live pages wait between polls


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
        # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            cause = f"port {port} is in use; stop what has it, or choose another with --port"
        elif code == errno.EACCES:
            cause = f"only root may use port {port}; choose one from 1024 up with --port"
        else:
            cause = f"'{host}' is not an address of this machine; --host 0.0.0.0 listens on all of them"
        raise UsageError(cause) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Returns after SIGINT or SIGTERM, once the current requests are answered."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    # After each query, a thread waits up to this long for Python's lock if another is ranking or rendering.
    sys.setswitchinterval(0.001)
    limit_idle_transactions(_IDLE_TRANSACTION_S)
    handler = Handler()
    get_resolver().check()  # imports every view now, so that the first visitor need not wait for that
    gc.freeze()  # otherwise every full garbage collection would pause to scan the code and standings

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            handler.end_streams()
            await super().shutdown(sockets)
            self._captured_signals.clear()  # uvicorn would raise them again, and skip the caller's clean-up

    config = uvicorn.Config(
        handler,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_IDLE_S,
        timeout_graceful_shutdown=_GRACE_S,
    )
    Server(config).run([listener])
