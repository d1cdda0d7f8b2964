"""Typesets statements or editorials as a PDF, with the Typst library.

A statement first becomes the same sanitised HTML that a page shows. That is written out as calls to the
functions of template.typ, in which each of the statement's words is inside a string.
"""

from judge.booklet.document import Chapter, Cover, make_pdf
from judge.booklet.typesetter import Typesetter
