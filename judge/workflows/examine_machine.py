"""Finds out which sandbox levels and languages work on this machine, for `judge doctor`."""

from functools import partial

from judge.authoring.progress import in_parallel, silent
from judge.config import config_files
from judge.folders import cache_folder
from judge.grading.language_check import LanguageHealth, examine_language
from judge.model import Frozen
from judge.sandbox import Level, survey
from judge.sandbox.diagnosis import LevelReport
from judge.workflows.session import Session


class Machine(Frozen):
    """Its fields are those of `judge doctor --json`."""

    sandbox: Level  # the level in use
    levels: list[LevelReport]  # the strongest first
    warnings: list[str]
    languages: list[LanguageHealth]
    config: list[str]  # the files that change the default settings
    cache: str


def examine_machine(session: Session) -> Machine:
    identifiers = [name for name, language in session.config.languages.items() if not language.is_output]
    found, judge = survey(), session.quiet_judge
    languages = in_parallel(partial(examine_language, judge), identifiers, judge.slots.count, "", silent)
    files = [str(path.absolute()) for path in config_files()]
    return Machine(
        judge.level, list(found.levels), list(found.warnings), languages, files, str(cache_folder())
    )
