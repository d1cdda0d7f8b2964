"""Gradescope: a folder for each submission, and `submission_metadata.yml`, which says whose each one is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from judge.classroom.download import Context, Download, HandIn, Sender, name_of
from judge.errors import UsageError
from judge.naming import tidy
from judge.standings.logs.times import parse_moment
from judge.yamlfile import MAX_DEPTH

_METADATA = "submission_metadata.yml"
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read(context: Context, folder: Path, paths: Sequence[Path]) -> Download | None:
    if (metadata := folder / _METADATA) not in paths:
        return None
    people: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    times = {}
    try:
        for keys, text in _values(metadata):
            match keys:
                case (name, "submitters", number, "name" | "sid" | "email" as field):
                    people[name][number][field] = "" if text in ("~", "null") else tidy(text)
                case (name, "created_at"):
                    times[name] = parse_moment(text)
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{_METADATA}: cannot be read ({error}); export the submissions again") from None
    hand_ins = [
        HandIn(senders=senders, path=path, shown=name_of(path), when=times.get(path.name))
        for path in paths
        if (senders := tuple(filter(None, map(_sender, people.get(path.name, {}).values()))))
    ]
    context.refuse_others(paths, [metadata, *(each.path for each in hand_ins if each.path)])
    return Download(hand_ins)


def _sender(fields: dict[str, str]) -> Sender | None:
    ids = tuple(filter(None, (fields.get("sid"), fields.get("email"))))
    name = fields.get("name") or next(iter(ids), "")
    return Sender(name, ids) if name else None


def _values(path: Path) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yields each text with the keys that lead to it.

    The file also holds the autograder's output for every attempt, so it can be too large to load whole.
    """
    opened: list[tuple[bool, int, str]] = []  # for each level: is it a map, its items so far, and its key
    anchored: dict[str | None, str] = {}
    with path.open("rb") as file:
        for event in yaml.parse(file, _Loader):
            if isinstance(event, yaml.CollectionEndEvent):
                opened.pop()
            if not isinstance(event, yaml.NodeEvent):
                continue
            text = anchored.get(event.anchor) if isinstance(event, yaml.AliasEvent) else None
            if isinstance(event, yaml.ScalarEvent):
                text = anchored[event.anchor] = event.value
            if opened:
                is_map, seen, key = opened[-1]
                is_key = is_map and seen % 2 == 0
                key = (text or "").lstrip(":") if is_key else key if is_map else str(seen)
                opened[-1] = is_map, seen + 1, key
                if text is not None and not is_key:
                    yield tuple(key for _, _, key in opened), text
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((isinstance(event, yaml.MappingStartEvent), 0, ""))
                if len(opened) > MAX_DEPTH:
                    raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
