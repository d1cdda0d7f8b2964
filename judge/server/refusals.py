"""How the site says no."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from judge.errors import UsageError


class Refusal(UsageError):
    """A request that breaks a rule or a limit. The message is for the user, in their language."""

    def __init__(
        self, message: str, status: int = HTTPStatus.BAD_REQUEST, retry_after_s: int | None = None
    ) -> None:
        super().__init__(message)
        self.status = int(status)
        self.retry_after_s = retry_after_s


@contextmanager
def as_refusal(status: int = HTTPStatus.BAD_REQUEST, *, without: str = "") -> Iterator[None]:
    """Turns a UsageError into a Refusal, leaving `without` out of its message."""
    try:
        yield
    except UsageError as error:
        raise Refusal(str(error).replace(without, ""), status) from None
