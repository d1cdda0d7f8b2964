"""GitHub Classroom: `SLUG-submissions/SLUG-USERNAME/`, with a clone for each student or team."""

import re
from collections.abc import Sequence
from pathlib import Path

from judge.classroom.download import Context, Download, HandIn, Sender, name_of, shared_start


def read(context: Context, folder: Path, paths: Sequence[Path]) -> Download | None:
    # A zip is unpacked into a folder of its own name, so that name may occur twice.
    clones = [path for path in paths if path.is_dir() and not path.name.endswith("-submissions")]
    is_expected = context.forced or (context.roster and context.roster.platform == "github")
    slug, found, _ = name_of(folder).partition("-submissions")
    if not found and is_expected and len(clones) > 1:
        slug = shared_start(list(map(name_of, clones)), "-")
    elif not found or not (is_expected or any((path / ".git").exists() for path in clones)):
        return None
    named = context.matching(clones, rf"(?i){re.escape(slug)}-(.+)")
    if not named:
        return None
    context.refuse_others(paths, (path for path, _ in named))
    hand_ins = [
        HandIn(senders=(Sender(match[1], (match[1],)),), path=path, shown=match[0], is_repository=True)
        for path, match in named
    ]
    return Download(hand_ins)
