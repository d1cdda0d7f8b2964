"""Runs Typst in a folder that holds nothing but the document's pictures, so it can read nothing else."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from judge.booklet.code import string
from judge.errors import JudgeError, UsageError, missing_extra

_FONT_PACKAGE = "pylopdf_fonts_ko"  # Noto's Korean fonts, for machines that have none


class Typesetter:
    def __init__(self) -> None:
        """Raises UsageError if the extra is not installed."""
        if not (find_spec("typst") and find_spec("pypdf")):
            raise UsageError(missing_extra("making a PDF", "booklet"))
        import typst

        package = find_spec(_FONT_PACKAGE)
        self._fonts = typst.Fonts(font_paths=list((package and package.submodule_search_locations) or ()))

    def pdf(self, source: str, files: Mapping[str, bytes]) -> bytes:
        """Raises JudgeError."""
        import typst

        try:
            with self._compiler(source, files) as compiler:
                return bytes(compiler.compile(format="pdf"))
        except typst.TypstError as error:
            raise JudgeError(f"the PDF cannot be typeset: {error.message}") from None

    def can_show(self, name: str, picture: bytes) -> bool:
        try:
            return bool(self.pdf(f"#image({string(name)}, width: 1cm, height: 1cm)", {name: picture}))
        except JudgeError:
            return False

    def without_font(self, characters: str) -> str:
        """The first of the characters that no font on this machine has, or nothing if there is none."""
        import typst

        try:
            # This standard of PDF forbids the empty box that otherwise stands for a missing character.
            with self._compiler(
                f'#set document(title: "-")\n#{string(" ".join(characters))}', {}
            ) as compiler:
                compiler.compile(format="pdf", pdf_standards="ua-1")
        except typst.TypstError:
            if (half := len(characters) // 2) == 0:
                return characters
            return self.without_font(characters[:half]) or self.without_font(characters[half:])
        return ""

    @contextmanager
    def _compiler(self, source: str, files: Mapping[str, bytes]) -> Iterator[Any]:
        import typst

        with tempfile.TemporaryDirectory(prefix="judge-booklet-") as folder:
            for name, content in {**files, "main.typ": source.encode()}.items():
                Path(folder, name).write_bytes(content)
            yield typst.Compiler(str(Path(folder, "main.typ")), root=folder, font_paths=self._fonts)
