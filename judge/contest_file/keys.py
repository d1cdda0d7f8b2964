"""The keys of a contest file, and the ways in which people and other systems spell them."""

import difflib
import re
from typing import Any

from msgspec import UNSET, UnsetType

from judge.contest_file.model import Entrant
from judge.model import Frozen
from judge.model.problem import Seconds

SYNONYMS = {
    "title": "name",
    "short_name": "id",
    "start": "start_time",
    "end": "end_time",
    "freeze": "scoreboard_freeze_duration",
    "scoreboard_freeze_length": "scoreboard_freeze_duration",
    "penalty": "penalty_time",
    "scoreboard_type": "rules",
    "entry_code": "code",
}
# What other systems write in this file, and judge has no use for.
IGNORED = {"banner", "logo", "location", "color", "rgb", "uuid", "ordinal", "test_data_count"}
_ENTRY_SYNONYMS = {"short_name": "id", "letter": "label", "rgb": "color"}


class ProblemEntry(Frozen, forbid_unknown_fields=True):
    id: str = ""
    path: str = ""
    name: str | dict[str, str] = ""
    label: str = ""
    color: str = ""
    time_limit: Seconds | None = None
    site: str = ""


class Text(Frozen, forbid_unknown_fields=True):
    """The file with every value as it was typed, since YAML would read 5:00:00 as 18000."""

    id: str = ""
    name: str = ""
    formal_name: str = ""
    description: str = ""
    start_time: str | UnsetType = UNSET
    end_time: str = ""
    duration: str = ""
    scoreboard_freeze_duration: str = ""
    scoreboard_thaw_time: str = ""
    penalty_time: str = ""
    rules: str = ""
    feedback: str = ""
    registration: str = ""
    entry: str = ""
    code: str = ""
    team_size: str = ""
    window: str = ""
    rated: str = ""
    public: str = ""
    managers: str | list[str] = []
    entrants: str | list[str | Entrant] = []
    languages: list[str] = []
    problems: list[str | ProblemEntry] = []


def plain_key(spelling: object) -> str:
    return re.sub(r"[-\s]+", "_", str(spelling).lower())


def our_keys(data: dict[Any, Any]) -> dict[Any, Any]:
    """Another system's file without that system's own keys. What seems misspelt stays, to be reported."""
    known, given = (*Text.__struct_fields__, *SYNONYMS), set(map(plain_key, data))
    return {
        spelling: value
        for spelling, value in data.items()
        if difflib.get_close_matches(key := plain_key(spelling), known, cutoff=0.85)
        and SYNONYMS.get(key) not in given  # BAPCtools has a `title` beside the `name`
    }


def plain_entry(entry: dict[Any, Any], *, strict: bool = True) -> dict[Any, Any]:
    """A problem's entry with its keys normalised.

    With `strict`, an unknown key stays as typed, so that its line can be found.
    """
    plain: dict[Any, Any] = {}
    for spelling, value in entry.items():
        key = _ENTRY_SYNONYMS.get(plain_key(spelling), plain_key(spelling))
        if value and key in ProblemEntry.__struct_fields__:
            plain[key] = value if key == plain_key(spelling) else plain.get(key, value)
        elif value and strict and key not in IGNORED:
            plain[spelling] = value
    return plain
