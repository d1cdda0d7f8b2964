"""Moodle: `Given Family_PID_assignsubmission_file`, as a folder or as the start of each file's name."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.classroom.download import TYPED_WORK, Context, Download, HandIn, Sender, Unplaced
from judge.classroom.people import Person
from judge.naming import tidy

_NAME = r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<original>.*))?"


def read(context: Context, folder: Path, paths: Sequence[Path]) -> Download | None:
    if not (found := context.matching(paths, _NAME)):
        return None
    context.refuse_others(paths, (path for path, _ in found))
    by_sender = defaultdict(list)
    for path, match in found:
        by_sender[Sender(tidy(match["name"]), platform_id=match["id"] or "")].append((path, match))
    hand_ins = []
    for sender, own in by_sender.items():
        shown = f"{sender.name}_{sender.platform_id}".removesuffix("_")
        typed = {path: match for path, match in own if match["plugin"] != "file"}
        files = [(match["original"] or "", path) for path, match in own if path not in typed]
        is_one_folder = len(files) == 1 and not files[0][0] and files[0][1].is_dir()
        hand_ins.append(
            HandIn(
                senders=(sender,),
                path=files[0][1] if is_one_folder else context.gather(files) if files else None,
                shown=shown,
                refused=tuple(Unplaced(match[0], TYPED_WORK) for match in typed.values()),
            )
        )
    return Download(hand_ins)


def write_feedback_zip(path: Path, pages: Iterable[tuple[str, Person, bytes]]) -> None:
    """Packs each page, given with a participant's number, under a name that Moodle imports as feedback."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for id, person, page in pages:
            # Moodle splits the name at underscores, and drops a file whose name starts with a dot or tilde.
            name = re.sub(r"[\W_]+", " ", person.name).strip()[:50] or "Participant"
            archive.writestr(f"{name}_{id}_assignsubmission_file_feedback.html", page)
