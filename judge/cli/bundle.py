"""`judge bundle`"""

from pathlib import Path

import click
from msgspec.structs import replace

from judge.cli.options import json_option, language_option
from judge.cli.terminal import emit_json, warn
from judge.config import load_config
from judge.errors import UsageError, describe_error
from judge.languages import read_program
from judge.languages.bundle import bundle
from judge.model.results import JSON_FORMAT


@click.command("bundle")
@click.argument("source", type=click.Path(path_type=Path, readable=False))
@language_option
@json_option
def command(source: Path, language: str | None, as_json: bool) -> None:
    """Print SOURCE, with your own headers or modules that it uses, as one file to submit elsewhere.

    It takes C, C++ and Python. Save the result under a new name: judge bundle a.cpp > submit.cpp
    """
    try:
        if source.is_dir():
            raise UsageError(f"{source}: give the source file in which the program starts, not a folder")
        bundled = bundle(replace(read_program(source), language=language and language.lower()), load_config())
    except OSError as error:
        raise UsageError(describe_error(error)) from None
    if not bundled.source:
        raise UsageError(f"{source} is empty. If `>` has just overwritten it, restore it from your editor.")
    for name in bundled.missing:
        warn(f"{name} was not found beside the source or in library_folders, so its #include stays.")
    if as_json:
        text = bundled.source.decode(errors="replace")
        emit_json({"format": JSON_FORMAT, "source": text, "missing": bundled.missing})
    else:
        click.echo(bundled.source, nl=False)
