"""Joins a source and the user's files that it uses, for `judge bundle`."""

from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, describe_error
from judge.languages import read_program
from judge.languages.bundle import Bundle, bundle
from judge.workflows.session import Session


def bundle_source(session: Session, source: Path, language: str | None) -> Bundle:
    try:
        if source.is_dir():
            raise UsageError(f"{source}: give the source file in which the program starts, not a folder")
        bundled = bundle(
            replace(read_program(source), language=language and language.lower()), session.config
        )
    except OSError as error:
        raise UsageError(describe_error(error)) from None
    if not bundled.source:
        raise UsageError(f"{source} is empty. If `>` has just overwritten it, restore it from your editor.")
    for name in bundled.missing:
        session.warn(f"{name} was not found beside the source or in library_folders, so its #include stays.")
    return bundled
