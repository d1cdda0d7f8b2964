"""`judge backup`: writes a whole site to one file."""

from pathlib import Path

import click

from judge.cli.options import json_option
from judge.cli.terminal import echo, emit_json, printable
from judge.errors import UsageError
from judge.overwriting import real_path, refuse_overwrite
from judge.server import bootstrap


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace an earlier backup at FILE.")
@json_option
def command(file: Path, force: bool, as_json: bool) -> None:
    """Write the whole site to FILE, a zip. The site may be running.

    The file holds secret tests, sources and the hashes of passwords, so keep it private.
    """
    if file.exists() and not force:
        raise UsageError(f"{file} exists. Choose another name, or give --force to replace an earlier backup.")
    if not file.parent.is_dir():
        raise UsageError(f"{file}: there is no folder {file.parent}")
    bootstrap.setup()
    from judge.server.backups import back_up, is_backup

    refuse_overwrite("FILE", [file], is_backup)
    report("Backed up to", file, back_up(real_path(file)).rows, as_json)


def report(action: str, file: Path, rows: dict[str, int], as_json: bool) -> None:
    counts = {f"{each}s": rows[f"server_{each}"] for each in ("contest", "problem", "user", "submission")}
    if as_json:
        emit_json({"file": str(file), **counts})
    else:
        contents = ", ".join(
            f"{count:,} {name[:-1] if count == 1 else name}" for name, count in counts.items()
        )
        echo(f"{action} {printable(str(file))}: {contents}.")
