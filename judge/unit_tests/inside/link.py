"""One end of the socket between the two sides: it sends requests, and carries out the other side's."""

from _thread import RLock
from json import dumps, loads
from typing import Any, BinaryIO, NoReturn

from .files import Files
from .handles import SPECIAL
from .values import TooLarge, Values

MAX_MESSAGE_MIB = 32
Event = tuple[Any, ...]  # what happened since the last message. The first item names an `on_` method


class Link:
    """A request's first item names the `do_` method that carries it out."""

    STATUS_IF_UNSENDABLE = "too large"

    def __init__(self, descriptor: int, direction: int) -> None:
        self._reader: BinaryIO = open(descriptor, "rb")  # noqa: SIM115
        self._writer: BinaryIO = open(descriptor, "wb", closefd=False)  # noqa: SIM115
        self.turn = RLock()
        self.values = Values(self, direction, self.text_out, self.text_in)
        self.files = Files()
        self.events: list[Event] = []
        self.is_scanning = False  # containers are being compared, so a handle must not start a request
        self._filling = 0

    def end(self, status: str, message: str = "") -> NoReturn:
        """Ends the process, since the link is of no more use."""
        raise NotImplementedError

    def text_out(self, text: str) -> str:
        return text

    def text_in(self, text: str) -> str:
        return text

    def note_events(self) -> None:
        """Adds to `events` just before a message is sent."""

    def trace_of(self, error: BaseException) -> tuple[str, ...]:
        return ()

    def release(self, number: int) -> None:
        self.values.released.add(number)

    def forward(self, operation: str, handle: Any, *arguments: Any) -> Any:
        return NotImplemented if self.is_scanning else self.request(operation, handle, *arguments)

    def request(self, *request: Any) -> Any:
        with self.turn:
            self.send("request", request)
            while True:
                kind, body = self.receive()
                if kind == "result":
                    return body
                if kind == "request":
                    self.send(*self.carry_out(body))
                else:
                    raise self.raised(body)

    def raised(self, body: Any) -> BaseException:
        error: BaseException = body[0]
        return error

    def carry_out(self, request: Any) -> tuple[str, Any]:
        try:
            return "result", getattr(self, f"do_{request[0]}")(*request[1:])
        except BaseException as error:
            return "raised", (error, self.trace_of(error))

    def send(self, kind: str, body: Any) -> None:
        try:
            data = dumps(self._message(kind, body), separators=(",", ":"), check_circular=False).encode()
            if len(data) > MAX_MESSAGE_MIB << 20:
                raise TooLarge(f"a value takes more than {MAX_MESSAGE_MIB} MiB")
        except TooLarge as error:
            self.end(self.STATUS_IF_UNSENDABLE, str(error))
        self.write(data)

    def write(self, data: bytes) -> None:
        try:
            self._writer.write(len(data).to_bytes(4) + data)
            self._writer.flush()
        except OSError:
            self.end("gone")

    def _message(self, kind: str, body: Any) -> list[Any]:
        values, containers = self.values, self.values.containers
        if not self._filling:  # else this is a key being hashed, while containers are half filled
            self.is_scanning = True
            values.unsent += containers.changed()
            self.is_scanning = False
        encoded = values.encode(body)
        self.note_events()
        events = [values.encode(self.events.pop(0)) for _ in range(len(self.events))]
        contents = []
        while values.unsent:
            number = values.unsent.pop()
            contents.append([number, list(map(values.encode, containers.take_contents(number)))])
        # After the body, which may have named a file. No container is among these.
        events += map(values.encode, self.files.changes())
        unused = [] if self._filling else containers.release_unused()
        released, values.released = values.released, set()
        return [kind, encoded, events, contents, unused, list(released)]

    def receive(self) -> tuple[str, Any]:
        try:
            header = self._reader.read(4)
            size = int.from_bytes(header)
            if size > MAX_MESSAGE_MIB << 20:
                self.end("garbled")
            data = self._reader.read(size)
        except OSError:
            self.end("gone")
        if len(header) + len(data) < 4 + size:
            self.end("gone")
        try:
            return self._unpack(*loads(data))
        except Exception:
            self.end("garbled")

    def _unpack(
        self, kind: str, body: Any, events: Any, contents: Any, unused: Any, released: Any
    ) -> tuple[str, Any]:
        values = self.values
        self._filling += 1
        try:
            body, events = values.decode(body), list(map(values.decode, events))
            for number, items in [(number, list(map(values.decode, items))) for number, items in contents]:
                values.containers.fill(number, items)
        finally:
            self._filling -= 1
        for number in unused:
            values.containers.forget(number)
        for number in released:
            values.forget(number)
        for name, *arguments in events:
            getattr(self, f"on_{name}")(*arguments)
        return kind, body

    def permit(self, target: Any, attribute: str | None = None) -> None:
        """Raises an error if the other side may not use this object, or this attribute of it."""

    def do_call(self, target: Any, args: Any, kwargs: Any) -> Any:
        self.permit(target)
        return target(*args, **dict(kwargs))

    def do_get(self, target: Any, name: str) -> Any:
        self.permit(target, name)
        return getattr(target, name)

    def do_set(self, target: Any, name: str, value: Any) -> None:
        self.permit(target, name)
        setattr(target, name, value)

    def do_delete(self, target: Any, name: str) -> None:
        self.permit(target, name)
        delattr(target, name)

    def do_dir(self, target: Any) -> Any:
        self.permit(target)
        return tuple(dir(target))

    def do_copy(self, target: Any, deep: bool) -> Any:
        import copy

        self.permit(target)
        return copy.deepcopy(target) if deep else copy.copy(target)

    def do_special(self, target: Any, name: str, args: Any) -> Any:
        self.permit(target)
        for kind in type(target).__mro__ if type(name) is str and name in SPECIAL else ():
            if name in vars(kind):
                method = vars(kind)[name]
                bind = getattr(type(method), "__get__", None)
                return (bind(method, target, type(target)) if bind else method)(*args)
        raise TypeError(f"'{type(target).__name__}' object does not support {name}")
