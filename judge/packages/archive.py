"""Unpacks untrusted zip files, into the cache or into memory."""

import hashlib
import io
import os
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from judge import cache
from judge.config import load_config
from judge.errors import PackageError, UsageError
from judge.languages.sources import is_clutter
from judge.model import MIB
from judge.packages.paths import MAX_DEPTH, check_tree, is_metadata

MAX_SUBMISSION_MIB = 64
MAX_MEMBERS = 100_000
MAX_EXPANDED_MIB = 4096
# Test data can compress very well, so the ratio applies only to large archives.
MAX_RATIO = 200
ANY_RATIO_UP_TO_MIB = 512

_MAX_DIRECTORY_BYTES = 32 * MIB
_MAX_NAME_BYTES = 255
_MAX_LINK_BYTES = 1024
_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)

Members = dict[tuple[str, ...], zipfile.ZipInfo]


def unpack(
    zip_path: Path, *, keep_top_folder: bool = False, strict_names: bool = False, max_mib: int | None = None
) -> Path:
    """Unpacks a zip into the cache, and gives its folder. Other runs share that folder, so never change it.

    If one folder wraps the whole content, that folder is returned, unless `keep_top_folder`. Bytes of a name
    that are not UTF-8 become `%XX`, or an error with `strict_names`. `max_mib` is the limit for a zip of
    submitted work. A damaged, unsafe or oversized zip raises PackageError, and leaves nothing on disk.
    """
    stem = zip_path.stem.strip(".") or "package"
    try:
        with _BoundedReader(io.FileIO(zip_path)) as file, zipfile.ZipFile(file) as archive:
            _check_size(archive.infolist(), zip_path)
            members = _members(archive, zip_path, strict_names)
            if max_mib is not None:
                members = _within(members, max_mib, zip_path)
            file.seek(0)
            key = cache.digest(stem, len(members), hashlib.file_digest(file, "sha256").digest())
            entry = cache.cached(
                "packages", key, lambda draft: _extract(archive, members, zip_path, draft / stem)
            )
    except _DAMAGE as error:
        raise _unreadable(zip_path, error) from None
    except OSError as error:
        raise UsageError(f"{zip_path}: cannot be unpacked: {error.strerror or error}") from None
    cache.trim(load_config().cache_limit_mib * MIB)  # a command that only reads zips must trim too
    folder = entry / stem
    while not keep_top_folder and (wrapper := _lone_folder(folder)):
        folder = wrapper
    return folder


def top_names(zip_path: Path) -> set[str]:
    """The names in the folder that `unpack` would give. Nothing is unpacked."""
    try:
        with _BoundedReader(io.FileIO(zip_path)) as file, zipfile.ZipFile(file) as archive:
            return {parts[0] for parts in _unwrapped_files(_members(archive, zip_path, strict_names=False))}
    except (OSError, *_DAMAGE) as error:
        raise _unreadable(zip_path, error) from None


def read_files(content: bytes, check_size: Callable[[int, int], object]) -> dict[str, bytes]:
    """The files of a small zip, under the names that `unpack` would give them. Raises PackageError.

    `check_size` gets their count and total bytes before any is expanded, and raises to refuse them.
    """
    shown = Path("the zip file")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = _unwrapped_files(_members(archive, shown, strict_names=False))
            check_size(len(files), sum(info.file_size for info in files.values()))
            for parts, info in files.items():
                if stat.S_ISLNK(_mode(info)):
                    raise PackageError(f"{shown}: {'/'.join(parts)}: is a link; pack the file itself")
            return {"/".join(parts): _content(archive, info) for parts, info in files.items()}
    except _DAMAGE as error:
        raise _unreadable(shown, error) from None


def _unwrapped_files(members: Members) -> Members:
    files = {parts: info for parts, info in members.items() if not _is_folder(info)}
    while len({parts[0] for parts in files}) == 1 and min(map(len, files)) > 1:
        files = {parts[1:]: info for parts, info in files.items()}
    return files


def _content(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as file:
        return file.read(info.file_size)  # given no size, zipfile may expand 1 GiB at once


def _unreadable(zip_path: Path, error: Exception) -> PackageError:
    return PackageError(f"{zip_path}: not a readable zip file ({error}); download or pack it again")


class _BoundedReader(io.BufferedReader):
    """Refuses a huge list of members before zipfile parses it. zipfile reads that list in one call."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _MAX_DIRECTORY_BYTES:
            raise PackageError(f"{self.name}: its list of files is over {_MAX_DIRECTORY_BYTES // MIB} MiB")
        return super().read(size)


def _members(archive: zipfile.ZipFile, zip_path: Path, strict_names: bool) -> Members:
    """The members to extract, by the parts of their paths. Raises if a name or a kind is unsafe."""
    members: Members = {}
    faults = []
    for info in archive.infolist():
        raw = info.filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")
        try:
            name = raw.replace(b"\\", b"/").decode(errors="strict" if strict_names else "backslashreplace")
        except UnicodeDecodeError:
            raise PackageError(
                f"{zip_path}: its file names are not UTF-8, and a zip does not say what they are instead; "
                "unpack it on the system that made it, and give the folder"
            ) from None
        name = unicodedata.normalize("NFC", name.replace("\\x", "%"))  # macOS splits accents and Hangul
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if cause := _refusal(info, name, parts):
            faults.append(f"{zip_path}: {name}: {cause}")
        elif parts and not any(map(is_metadata, parts)):
            if parts in members and not (_is_folder(info) and _is_folder(members[parts])):
                faults.append(f"{zip_path}: {name}: is in the archive twice")
            members[parts] = info
    parents = {parts[:length] for parts in members for length in range(1, len(parts))}
    faults += [
        f"{zip_path}: {'/'.join(parts)}: is both a folder and a file or link"
        for parts, info in members.items()
        if parts in parents and not _is_folder(info)
    ]
    if faults:
        raise PackageError(faults)
    return members


def _check_size(infos: list[zipfile.ZipInfo], zip_path: Path) -> None:
    """Declared sizes can be trusted, since zipfile never yields more than they say."""
    if len(infos) > MAX_MEMBERS:
        raise PackageError(f"{zip_path}: holds {len(infos):,} files; the limit is {MAX_MEMBERS:,}")
    expanded = sum(info.file_size for info in infos)
    limit = min(MAX_EXPANDED_MIB * MIB, max(ANY_RATIO_UP_TO_MIB * MIB, MAX_RATIO * zip_path.stat().st_size))
    if expanded > limit:
        raise PackageError(
            f"{zip_path}: expands to {expanded // MIB:,} MiB, past the limit of {limit // MIB:,} MiB for a "
            "zip of its size; if you trust it, unpack it yourself and give the folder"
        )


def _within(members: Members, max_mib: int, zip_path: Path) -> Members:
    """To meet the limit, folders that are no part of a program, such as `.git` and `venv`, are left out."""
    work = {parts: info for parts, info in members.items() if not any(map(is_clutter, parts[:-1]))}
    for chosen in (members, work):
        if sum(info.file_size for info in chosen.values()) <= max_mib * MIB:
            return chosen
    raise PackageError(f"{zip_path}: larger than {max_mib} MiB when unpacked; unpack it and give the folder")


def _refusal(info: zipfile.ZipInfo, name: str, parts: tuple[str, ...]) -> str | None:
    if name.startswith("/") or name[1:3] == ":/" or ".." in parts:
        return "leads out of the archive"
    if len(parts) >= MAX_DEPTH:
        return f"folders nest more than {MAX_DEPTH} deep"
    if any(len(part.encode()) > _MAX_NAME_BYTES for part in parts):
        return f"a name is longer than {_MAX_NAME_BYTES} bytes"
    if info.flag_bits & _ENCRYPTED_FLAG:
        return "is encrypted; pack it again without a password"
    # zipfile expands the other methods in memory, without bound.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is not compressed with Deflate; unpack the archive yourself and give the folder"
    if stat.S_ISLNK(_mode(info)) and not 0 < info.file_size <= _MAX_LINK_BYTES:
        return "is a damaged link"
    return None


def _mode(info: zipfile.ZipInfo) -> int:
    return info.external_attr >> 16


def _is_folder(info: zipfile.ZipInfo) -> bool:
    return info.filename.endswith(("/", "\\")) or stat.S_ISDIR(_mode(info))


def _extract(archive: zipfile.ZipFile, members: Members, zip_path: Path, folder: Path) -> None:
    folder.mkdir()
    links = []
    for parts, info in members.items():
        path = folder.joinpath(*parts)
        (path if _is_folder(info) else path.parent).mkdir(parents=True, exist_ok=True)
        if stat.S_ISLNK(_mode(info)):
            links.append((path, unicodedata.normalize("NFC", os.fsdecode(_content(archive, info)))))
        elif not _is_folder(info):
            with archive.open(info) as source, path.open("xb") as target:
                shutil.copyfileobj(source, target, MIB)
            if _mode(info) & stat.S_IXUSR:
                path.chmod(0o755)
    # Links come last, so that nothing is written through one.
    for path, destination in links:
        path.symlink_to(destination)
    try:
        check_tree(folder, folder, skip_hidden=False)
    except PackageError as error:
        raise PackageError(fault.replace(f"{folder}/", f"{zip_path}: ") for fault in error.faults) from None


def _lone_folder(folder: Path) -> Path | None:
    entries = list(folder.iterdir())
    return entries[0] if len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink() else None
