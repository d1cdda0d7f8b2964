"""Takes in submissions, trials and hacks. Each is stored and queued in one transaction."""

from collections.abc import Mapping
from datetime import datetime
from http import HTTPStatus

from judge.config import Language
from judge.errors import PackageError, UsageError
from judge.grading.admission import OUTPUTS, as_outputs
from judge.languages import detect_language
from judge.languages.sources import sources_in
from judge.model import Problem, Program
from judge.packages.archive import read_files
from judge.server import throttle
from judge.server.access import Viewer
from judge.server.client import MAX_UPLOAD_BYTES
from judge.server.judging.availability import site_languages
from judge.server.models import (
    Change,
    Contest,
    Hack,
    Phase,
    SourceFile,
    Submission,
    Task,
    User,
    changing,
)
from judge.server.models.rows import insert_row
from judge.server.participating import participation_for
from judge.server.problems.editing import package_of, site_config
from judge.server.queue.jobs import enqueue_hack, enqueue_judgement
from judge.server.refusals import Refusal
from judge.server.text import gettext as _

MAX_FILES = 200
_TOO_LARGE = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


def allowed_languages(contest: Contest, task: Task, package: Problem) -> dict[str, Language]:
    return {
        identifier: language
        for identifier, language in site_languages().items()
        if (package.accepts_text if language.is_output else identifier in (contest.languages or [identifier]))
        and identifier in (task.version.languages or [identifier])
    }


def takes_trials(task: Task) -> bool:
    """Whether users may run their own input. Where outputs can be submitted, that would reveal answers."""
    package = package_of(task)
    return package.checks_new_inputs() and not (package.output_only or package.accepts_text)


def submit(
    user: User,
    task: Task,
    files: Mapping[str, bytes],
    *,
    language: str | None = None,
    entry: str = "",
    received: datetime | None = None,
    input: bytes | None = None,
    viewer: Viewer | None = None,  # the user in the task's contest, if the caller has just made one
) -> Submission:
    """Stores and queues a submission, or raises Refusal.

    With `input`, it is a trial: a run on the user's own input. A submission that is received after the
    contest's end is judged, but not scored.
    """
    viewer = viewer or Viewer(Contest.objects.get(pk=task.contest_id), user, received)
    contest = viewer.contest
    require_problems(viewer)
    if not viewer.sees_task(task):
        raise Refusal(_("This problem was withdrawn."), HTTPStatus.FORBIDDEN)
    if not viewer.may_submit_to(task):
        message = _("A contest is using this problem. Until it ends, submit only in that contest.")
        raise Refusal(message, HTTPStatus.FORBIDDEN)
    if input is not None:
        _check_size(len(input), MAX_UPLOAD_BYTES)
        if not takes_trials(task):
            raise Refusal(_("This problem cannot be run on your own input."))
    _check_files(files, entry)
    language = _settle_language(contest, task, files, language)
    entry = _settle_entry(entry, files, site_config().languages.get(language))
    size_bytes = sum(map(len, files.values()))
    limit_bytes = MAX_UPLOAD_BYTES if language == OUTPUTS else task.version.source_limit_kib * 1024
    _check_size(size_bytes, limit_bytes)

    with changing(contest.pk, task.problem_id) as changes:
        (throttle.SUBMISSIONS if input is None else throttle.TRIALS).charge(user)
        submission = Submission(
            contest=contest,
            task=task,
            problem_id=task.problem_id,
            participation=participation_for(viewer, changes) if input is None else viewer.participation,
            user=user,
            kind=Submission.Kind.SOLUTION if input is None else Submission.Kind.TRIAL,
            received=viewer.now,
            language=language,
            name=next(iter(files)),
            entry=entry,
            size_bytes=size_bytes,
            input=input,
        )
        insert_row(submission)
        for name, content in files.items():
            insert_row(SourceFile(submission_id=submission.pk, name=name, content=content))
        enqueue_judgement(submission)
        if input is None:
            changes.add(Change.SUBMISSION, submission.pk)
    return submission


def require_problems(viewer: Viewer) -> None:
    """Raises Refusal, with the reason, if the viewer may not see the contest's problems."""
    if viewer.sees_problems:
        return
    if viewer.phase is Phase.BEFORE:
        raise Refusal(_("The contest has not started."), HTTPStatus.FORBIDDEN)
    raise Refusal(_("The problems are open only to those who are taking part."), HTTPStatus.FORBIDDEN)


def hack(viewer: Viewer, target: Submission, input: bytes) -> Hack:
    """Stores and queues a hack, or raises Refusal."""
    if viewer.user is None or not viewer.may_hack(target):
        raise Refusal(_("You may not hack this submission."), HTTPStatus.FORBIDDEN)
    _check_size(len(input), MAX_UPLOAD_BYTES)
    with changing(target.contest_id, target.problem_id) as changes:
        throttle.HACKS.charge(viewer.user)
        made = enqueue_hack(
            Hack(hacker=viewer.user, target=target, task=target.task, input=input, received=viewer.now)
        )
        changes.add(Change.HACK, made.pk)
    return made


def unzip(archive: bytes) -> dict[str, bytes]:
    """The files of a zipped submission, without any folder that wraps them all. Raises Refusal."""

    def check(count: int, size_bytes: int) -> None:
        _check_count(count)
        _check_size(size_bytes, MAX_UPLOAD_BYTES)

    try:
        return read_files(archive, check)
    except PackageError as error:
        cause = error.faults[0].partition(": ")[2][:300]
        raise Refusal(_("The zip file is damaged, or cannot be used: {cause}", cause=cause)) from None


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        raise Refusal(_("A submission may have at most {n} files.", n=MAX_FILES), _TOO_LARGE)


def _check_size(size_bytes: int, limit_bytes: int) -> None:
    if size_bytes > limit_bytes:
        size, limit = f"{-(-size_bytes // 1024):,}", f"{limit_bytes // 1024:,}"
        raise Refusal(
            _("That is {size} KiB, but the limit is {limit} KiB.", size=size, limit=limit), _TOO_LARGE
        )


def _check_files(files: Mapping[str, bytes], entry: str) -> None:
    _check_count(len(files))
    if not any(content.strip() for content in files.values()):
        raise Refusal(_("The submission is empty. Paste your source, or choose a file."))
    for name in [*files, entry] if entry else files:
        if (
            not name.isprintable()
            or len(name.encode()) > 200
            or any(part in ("", ".", "..") for part in name.split("/"))
        ):
            raise Refusal(_("{name} cannot be used as a file name. Rename the file.", name=repr(name[:60])))


def _settle_language(contest: Contest, task: Task, files: Mapping[str, bytes], language: str | None) -> str:
    config, package = site_config(), package_of(task)
    allowed = allowed_languages(contest, task, package)
    name = next(iter(files))
    # The form always sends a language, so output files are recognised whatever language was sent.
    if as_outputs(package, Program(name, files), config):
        return OUTPUTS
    try:
        found = detect_language(Program(name, files, language=language or None), config)
    except UsageError:
        found = ""
    if not language and found not in allowed:  # such as PyPy, where Python is not allowed
        found = next((each for each in allowed if found and sources_in(allowed[each], files)), found)
    if found in allowed:
        return found
    names = ", ".join(f"{each.name} ({identifier})" for identifier, each in allowed.items())
    if found and found not in site_languages():
        lacking = config.languages[found].name
        raise Refusal(
            _("This site cannot judge {language}. Choose one of {names}.", language=lacking, names=names)
        )
    if language or found:
        raise Refusal(_("That language is not taken here. Choose one of {names}.", names=names))
    raise Refusal(_("The file name does not tell the language. Choose one of {names}.", names=names))


def _settle_entry(entry: str, files: Mapping[str, bytes], language: Language | None) -> str:
    """Refuses an entry point that names no file, since it would fail every test and cost a penalty."""
    if not entry or language is None or not any(map(language.uses, ("entry", "siblings", "main_class"))):
        return ""
    if entry in files or language.uses("main_class"):
        return entry
    raise Refusal(_("The entry point must be one of the files: {names}.", names=", ".join(files)[:300]))
