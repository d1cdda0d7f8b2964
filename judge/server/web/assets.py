"""The stylesheets and scripts. They are served from memory."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from judge.reports.environment import STATIC

_ACE = Path(str(files("django_ace")), "static/django_ace/ace")  # the code editor
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_FILES = {
    path.name: path
    for folder in (_ACE, _ACE / "css", STATIC, Path(__file__).with_name("static"))
    for path in folder.iterdir()
    if path.suffix in _TYPES
}


@cache
def _content(name: str) -> bytes:
    return _FILES[name].read_bytes()


@cache
def asset_url(name: str) -> str:
    return f"/static/{name}?v={sha256(_content(name)).hexdigest()[:10]}"


@require_safe
def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _FILES:
        raise Http404
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(_content(name), content_type=_TYPES[_FILES[name].suffix], headers=headers)
