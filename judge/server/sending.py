"""Sends the user's source to a site, for `judge submit`. It needs nothing of the `server` extra."""

import os
from collections.abc import Callable
from pathlib import Path

from judge.api import read_submission
from judge.config import load_config
from judge.errors import UsageError
from judge.languages.bundle import files_to_send
from judge.model import Frozen
from judge.server.client import Site


class Sent(Frozen):
    site: Site
    id: str
    url: str  # of the submission's page
    problem: str  # the site's name for it, even if a label was given
    program: str


def send(
    submission: Path,
    language: str | None,
    problem: str,
    *,
    server: str,
    contest: str | None,
    warn: Callable[[str], None],
) -> Sent:
    """Submits the source with the files that it uses, as the owner of JUDGE_TOKEN."""
    config = load_config()
    program = files_to_send(read_submission(submission, language, config=config), config)
    if not (token := os.environ.get("JUDGE_TOKEN", "").strip()):
        raise UsageError("set JUDGE_TOKEN to your API token, from your account's page or the organisers")
    site = Site(server, token, contest)
    stored = site.submit(problem, program)
    if site.is_late(stored):
        warn("the contest is over, so this is judged but not scored.")
    return Sent(site, stored.id, f"{site.url}/submissions/{stored.id}", stored.problem_id, program.name)
