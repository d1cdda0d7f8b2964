"""Pictures as `data:` URLs. In an <img>, even a hostile SVG can run no script and fetch nothing."""

from base64 import b64encode
from pathlib import Path

from judge.model import MIB
from judge.packages.links import is_public

IMAGES_LIMIT_BYTES = 16 * MIB
_MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".svg": "image/svg+xml",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".pdf": "application/pdf",
}


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def svg_url(svg: str) -> str:
    return data_url("image/svg+xml", svg.encode(errors="replace"))


class PackageImages:
    """Embeds the images of one statement: only those that its package may show, up to a total size."""

    def __init__(self, folder: Path | None, package: Path, *, with_pdf: bool = False) -> None:
        self._types = {suffix: each for suffix, each in _MEDIA_TYPES.items() if with_pdf or suffix != ".pdf"}
        self._folder = folder
        self._package = package
        self._left_bytes = IMAGES_LIMIT_BYTES

    def embed(self, name: str) -> str | None:
        if self._folder is None:
            return None
        # TeX lets the extension be left out, and a PDF figure often has a PNG of the same name beside it.
        stem = name.removesuffix(".pdf").removesuffix(".eps")
        for candidate in (name, *(stem + suffix for suffix in self._types)):
            try:
                if url := self._read(self._folder / candidate):
                    return url
            except (OSError, ValueError, RuntimeError):  # unreadable, a NUL in the name, a loop of links
                continue
        return None

    def _read(self, path: Path) -> str | None:
        media_type = self._types.get(path.suffix.lower())
        if media_type is None or not path.is_file() or not is_public(path, self._package):
            return None
        if (size_bytes := path.stat().st_size) > self._left_bytes:
            return None
        self._left_bytes -= size_bytes
        return data_url(media_type, path.read_bytes())
