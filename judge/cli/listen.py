"""`judge listen`"""

import json
from pathlib import Path

import click

from judge.authoring.wording import counted
from judge.cli.options import FOLDER
from judge.cli.progress import terminal_session
from judge.cli.terminal import echo, paint, printable
from judge.model import Limits
from judge.model.results import JSON_FORMAT
from judge.naming import storable
from judge.receiving.folder import Received
from judge.receiving.listener import USUAL_PORTS
from judge.workflows.receive_problems import Reception, receive_problems


@click.command("listen")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"The port.  [default: {USUAL_PORTS[0]}, or the next free one that the extension uses]",
)
@click.option(
    "--out", type=FOLDER, default=".", metavar="DIR", help="Where the problems' folders go.  [default: here]"
)
@click.option(
    "--template",
    type=click.Path(path_type=Path, exists=True, dir_okay=False),
    metavar="FILE",
    help="Start each source from this file.  [default: the nearest template.*]",
)
@click.option("--once", is_flag=True, help="Stop after one problem, or one whole contest.")
@click.option("--json", "as_json", is_flag=True, help="Print each problem as a line of JSON.")
def command(port: int | None, out: Path, template: Path | None, once: bool, as_json: bool) -> None:
    """Receive problems from the Competitive Companion browser extension.

    Each becomes a folder with its samples, its limits and a source from your template. No file that exists
    is changed.
    """
    with terminal_session() as session, receive_problems(session, port, out, template, once) as reception:
        _greet(reception, once)
        for received in reception.problems:
            if as_json:
                click.echo(json.dumps(_as_json(received)))
            else:
                _print_received(received, session.config.limits)


def _greet(reception: Reception, once: bool) -> None:
    lines = [f"Listening on port {reception.port}. Click Competitive Companion on a problem or a contest."]
    if reception.port not in USUAL_PORTS:
        lines.append("Add this port to the custom ports in the extension's options.")
    if not reception.templates:
        lines.append(
            "There is no template. Save one here, such as template.cpp, to start each source from it."
        )
    echo(paint("\n".join(lines) + " Ctrl-C stops." * (not once), dim=True), err=True)


def _print_received(received: Received, default: Limits) -> None:
    task, limits = received.task, received.task.limits(default)
    facts = [counted(len(task.tests), "sample"), f"{limits.time_s:g} s", f"{limits.memory_mib} MiB"]
    facts += filter(None, (task.input.file, task.output.file))
    paths = "  ".join(map(str, received.sources)) or f"{received.folder}/"
    told = ", ".join(facts) if received.is_new else "here already, and left as it is"
    echo(f"{paint(printable(paths), bold=True)}  {told}")


def _as_json(received: Received) -> dict[str, object]:
    return {
        "format": JSON_FORMAT,
        "name": received.task.name,
        "url": received.task.url,
        "folder": storable(str(received.folder)),
        "new": received.is_new,
        "sources": [storable(str(source)) for source in received.sources],
        "samples": len(received.task.tests),
    }
