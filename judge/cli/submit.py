"""`judge submit`"""

import os
from pathlib import Path

import click

from judge.api import read_submission
from judge.cli.options import json_option, language_option
from judge.cli.progress import ProgressBar
from judge.cli.result import EXIT_CODES, print_result
from judge.cli.terminal import echo, emit_json, printable, warn
from judge.config import load_config
from judge.errors import UsageError
from judge.languages.bundle import files_to_send
from judge.server.client import Site


@click.command("submit")
@click.argument("problem")
@click.argument("submission", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--server",
    envvar="JUDGE_SERVER",
    required=True,
    metavar="URL",
    help="The site.  [default: $JUDGE_SERVER]",
)
@click.option(
    "--contest", metavar="ID", help="The contest; `practice` is the archive.  [default: the featured one]"
)
@language_option
@click.option("--no-wait", is_flag=True, help="Return once the site has stored it.")
@json_option
def command(
    problem: str,
    submission: Path,
    server: str,
    contest: str | None,
    language: str | None,
    no_wait: bool,
    as_json: bool,
) -> None:
    """Send SUBMISSION, a file or a folder of sources, to a site, and follow its verdict.

    PROBLEM is a name or a label. JUDGE_TOKEN holds your API token.
    Exits with 0 if it is accepted, 1 if not, 2 if the site refuses it and 3 if the site fails.
    """
    config = load_config()
    program = files_to_send(read_submission(submission, language, config=config), config)
    if not (token := os.environ.get("JUDGE_TOKEN", "").strip()):
        raise UsageError("set JUDGE_TOKEN to your API token, from your account's page or the organisers")
    site = Site(server, token, contest)
    stored = site.submit(problem, program)
    id, problem = stored.id, stored.problem_id
    url = f"{site.url}/submissions/{id}"
    if site.is_late(stored):
        warn("the contest is over, so this is judged but not scored.")
    if no_wait and as_json:
        emit_json({"id": id, "url": url, "problem": problem})
        return
    echo(printable(f"Submitted as {url}"), err=not no_wait)
    if no_wait:
        return
    with ProgressBar() as bar:
        result = site.follow(id, bar.update, warn)
    if as_json:
        emit_json({**result.to_json(), "id": id, "url": url})
    else:
        print_result(result, f"{program.name} on {problem}")
    raise click.exceptions.Exit(EXIT_CODES[result.verdict])
