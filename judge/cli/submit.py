"""`judge submit`"""

from typing import Any

import click

from judge.cli.options import UNCHECKED_PATH, json_option, language_option
from judge.cli.progress import ProgressBar
from judge.cli.result import EXIT_CODES, print_result
from judge.cli.terminal import echo, emit_json, printable, warn
from judge.server.sending import send


@click.command("submit")
@click.argument("problem")
@click.argument("submission", type=UNCHECKED_PATH)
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
def command(no_wait: bool, as_json: bool, **flags: Any) -> None:
    """Send SUBMISSION, a file or a folder of sources, to a site, and follow its verdict.

    PROBLEM is a name or a label. JUDGE_TOKEN holds your API token.

    Exits with 0 if it is accepted, 1 if not, 2 if the site refuses it and 3 if the site fails.
    """
    sent = send(**flags, warn=warn)
    if no_wait and as_json:
        emit_json({"id": sent.id, "url": sent.url, "problem": sent.problem})
        return
    echo(printable(f"Submitted as {sent.url}"), err=not no_wait)
    if no_wait:
        return
    with ProgressBar() as bar:
        result = sent.site.follow(sent.id, bar.update, bar.warn)
    if as_json:
        emit_json({**result.to_json(), "id": sent.id, "url": sent.url})
    else:
        print_result(result, f"{sent.program} on {sent.problem}")
    raise click.exceptions.Exit(EXIT_CODES[result.verdict])
