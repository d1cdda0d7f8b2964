"""Reads the form that DOMjudge's `submit` client posts, as if it were a CLICS submission."""

import base64
from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

from judge.server.client import zipped
from judge.server.refusals import Refusal

FORM = "multipart/form-data"
_CLICS_NAMES = {"problem": "problem_id", "language": "language_id"}


class JsonOrSubmitForm(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        if request.content_type != FORM:
            return super().parse_body(request)
        uploads = request.FILES.getlist("code[]")
        sources = {str(each.name): each.read() for each in uploads}
        if len(sources) < len(uploads):
            raise Refusal("Two of the files have the same name. Rename one.")
        fields = {_CLICS_NAMES.get(name, name): value for name, value in request.POST.items()}
        return {**fields, "files": [{"data": base64.b64encode(zipped(sources)).decode()}]}
