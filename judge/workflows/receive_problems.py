"""Receives problems until it is interrupted, for `judge listen`."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.errors import UsageError, describe_error
from judge.model import Frozen
from judge.receiving.folder import Received, find_templates, write_problem
from judge.receiving.listener import Inbox, listening, new_inbox
from judge.workflows.session import Session


class Reception(Frozen):
    port: int
    templates: list[Path]  # as they were at the start
    problems: Iterator[Received]


@contextmanager
def receive_problems(
    session: Session, port: int | None, out: Path, template: Path | None, once: bool
) -> Iterator[Reception]:
    """With `once`, the problems end after one problem, or one whole contest."""
    existing = next(each for each in (out.absolute(), *out.absolute().parents) if each.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)):
        raise UsageError(f"{existing}: this is not a folder that you may write to; choose another --out")
    if template and not session.config.is_code(template.name):
        raise UsageError(f"{template}: a template is a source file, such as template.cpp")

    def templates() -> list[Path]:
        return [template] if template else find_templates(out, session.config)

    def problems(inbox: Inbox) -> Iterator[Received]:
        arrived = Counter[str]()  # by the id that a contest's problems share
        while True:
            item = inbox.get()
            if isinstance(item, str):
                session.warn(item)
                continue
            try:
                received = write_problem(item, out, templates(), session.config)
            except OSError as error:
                session.warn(f"a problem could not be written: {describe_error(error)}")
                continue
            yield received
            for note in received.notes:
                session.warn(f"{received.folder.name}: {note}")
            arrived[item.batch.id] += 1
            if once and arrived[item.batch.id] >= item.batch.size:
                return

    inbox = new_inbox()
    with listening(port, inbox) as bound:
        yield Reception(bound, templates(), problems(inbox))
