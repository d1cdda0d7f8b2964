"""`judge backup`: writes a whole site to one file."""

from pathlib import Path

import click

from judge.cli.options import FILE, json_option
from judge.cli.terminal import echo, emit_json, printable
from judge.server import bootstrap


@click.command()
@click.argument("file", type=FILE)
@click.option("--force", is_flag=True, help="Replace an earlier backup at FILE.")
@json_option
def command(file: Path, force: bool, as_json: bool) -> None:
    """Write the whole site to FILE, a zip. The site may be running.

    The file holds secret tests, sources and the hashes of passwords, so keep it private.
    """
    bootstrap.setup()
    from judge.server.backups import back_up

    report("Backed up to", file, back_up(file, force=force).counts, as_json)


def report(action: str, file: Path, counts: dict[str, int], as_json: bool) -> None:
    if as_json:
        emit_json({"file": str(file), **counts})
    else:
        contents = ", ".join(
            f"{count:,} {name[:-1] if count == 1 else name}" for name, count in counts.items()
        )
        echo(f"{action} {printable(str(file))}: {contents}.")
