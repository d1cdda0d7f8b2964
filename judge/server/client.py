"""Submits to a site through its Contest API. It needs nothing of the `server` extra."""

import base64
import http.client
import io
import json
import re
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar
from urllib.parse import quote, urlsplit

import msgspec

from judge.errors import JudgeError, UsageError, suggestion
from judge.model import MIB, Frozen, Program, SubmissionResult, read_content
from judge.standings.logs.times import parse_clock_ms

MAX_UPLOAD_BYTES = 6 * MIB  # of a submission's files together, or of one input
_TIMEOUT_S = 60
_OUTAGE_S = 120  # how long to wait for a site that stops answering, as it does in a restart

_T = TypeVar("_T")


class Unreachable(JudgeError):
    """The site did not answer, or failed."""


class SubmissionStatus(Frozen):
    state: str
    reason: str = ""  # why no worker can take it
    stage: str = ""
    tests_done: int = 0
    tests_total: int = 0
    detail: SubmissionResult | None = None
    late: bool | None = None  # a site of the first release does not say

    @property
    def label(self) -> str:
        return "Waiting in the queue" if self.state == "queued" else self.stage.title() or "Judging"


class _Contest(Frozen):
    id: str
    duration: str


class Receipt(Frozen):
    id: str
    problem_id: str
    contest_time: str


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Follows no redirect, since that would send the token to wherever it leads."""

    def redirect_request(self, *arguments: object, **options: object) -> None:
        return None


class Site:
    def __init__(self, url: str, token: str, contest: str | None = None) -> None:
        """`contest` is a contest's id. Without it, the site's featured contest is used."""
        self.url = _site_url(url)
        if not re.fullmatch(r"[!-~]+", token):
            raise UsageError("JUDGE_TOKEN is not a token; copy it again")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._opener = urllib.request.build_opener(_NoRedirects)
        contests = self._call("contests", list[_Contest])
        if not contests:
            raise UsageError(f"{self.url} has no contest")
        ids = [each.id for each in contests]
        if contest is not None and contest not in ids:
            hint = suggestion(contest, ids) or f" {self.url}/contests lists them."
            raise UsageError(f"{self.url} has no contest '{contest}'.{hint}")
        self._contest = contests[0 if contest is None else ids.index(contest)]
        self._submissions = f"contests/{quote(self._contest.id)}/submissions"

    def submit(self, problem: str, program: Program) -> Receipt:
        files = [{"data": base64.b64encode(_packed(program)).decode()}]
        body = {"problem_id": problem, "language_id": program.language, "files": files}
        body |= {"entry_point": program.entry} if program.entry else {}
        try:
            return self._call(self._submissions, Receipt, body)
        except Unreachable as error:
            raise Unreachable(f"{error}. See whether it arrived before you send it again.") from None

    def is_late(self, receipt: Receipt) -> bool:
        """Only the site knows of an entrant's own window or extra time."""
        with suppress(Unreachable):
            if (late := self._status(receipt.id).late) is not None:
                return late
        return parse_clock_ms(receipt.contest_time) >= parse_clock_ms(self._contest.duration)

    def follow(
        self, id: str, on_progress: Callable[[str, int, int], None], on_warning: Callable[[str], None]
    ) -> SubmissionResult:
        """Waits for the verdict. `on_progress` gets a label, the tests done and the number of tests."""
        began = heard = time.monotonic()
        warned = {""}
        while True:
            try:
                outcome = self._status(id)
            except Unreachable as error:
                if time.monotonic() - heard > _OUTAGE_S:
                    raise Unreachable(f"{error}. Submission {id} is stored, and will be judged.") from None
            else:
                if outcome.detail:
                    return outcome.detail
                heard = time.monotonic()
                if outcome.reason not in warned:
                    warned.add(outcome.reason)
                    on_warning(outcome.reason)
                on_progress(outcome.label, outcome.tests_done, outcome.tests_done and outcome.tests_total)
            # Ask often at first, for quick verdicts, and then less often, to spare a busy site.
            time.sleep(min(max((time.monotonic() - began) / 20, 0.05), 2))

    def _status(self, id: str) -> SubmissionStatus:
        return self._call(f"{self._submissions}/{quote(id)}/outcome", SubmissionStatus)

    def _call(self, path: str, kind: type[_T], body: object = None) -> _T:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}/api/{path}", data, self._headers)
        try:
            with self._opener.open(request, timeout=_TIMEOUT_S) as response:
                return msgspec.json.decode(response.read(), type=kind, dec_hook=lambda kind, text: kind(text))
        except urllib.error.HTTPError as error:
            raise self._refusal(error) from None
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise Unreachable(
                f"cannot reach {self.url}: {getattr(cause, 'strerror', None) or cause}"
            ) from None
        except msgspec.DecodeError:
            raise UsageError(f"{self.url} does not answer as a judge site does; check --server") from None

    def _refusal(self, error: urllib.error.HTTPError) -> JudgeError:
        try:
            message = str(json.loads(error.read(1 << 16))["message"])
        except (OSError, ValueError, KeyError, TypeError):
            moved = error.headers.get("Location")
            advice = f"it has moved to {moved}" if moved else "check --server"
            message = f"{self.url} answered {error.code} {error.reason}; {advice}"
        if error.code == 401:
            message += " Check JUDGE_TOKEN."
        return Unreachable(message.rstrip(".")) if error.code >= 500 else UsageError(message)


def _site_url(given: str) -> str:
    """The site's root, from the address of any of its pages. The scheme may be left out."""
    try:
        parts = urlsplit(given if "://" in given else f"//{given}")
        # A host without a port is probably on the internet, where the token needs TLS.
        usual = "https" if parts.port in (None, 443) else "http"
        scheme = parts.scheme or usual
        if (
            scheme in ("http", "https")
            and parts.hostname
            and parts.hostname.encode("idna")
            and not parts.username
        ):
            return f"{scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise UsageError(f"'{given}' is not a site's address, such as http://localhost:8000")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip whose entries have no dates, so that the same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _packed(program: Program) -> bytes:
    size_bytes = sum(
        len(each) if isinstance(each, bytes) else each.stat().st_size for each in program.sources.values()
    )
    if size_bytes > MAX_UPLOAD_BYTES:
        raise UsageError(f"{program.name}: a site takes at most {MAX_UPLOAD_BYTES // MIB} MiB")
    try:
        return zipped({name: read_content(content) for name, content in program.sources.items()})
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{program.name}: a file's name is not UTF-8; rename it") from None
