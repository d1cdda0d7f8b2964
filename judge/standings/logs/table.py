"""Finds the columns and rows of a CSV log of submissions, as a spreadsheet or a person wrote it."""

import re
from operator import itemgetter

from judge import spreadsheet
from judge.errors import UsageError
from judge.model import Frozen
from judge.standings.logs.times import Unit

_TIME_UNITS = {
    Unit.MINUTES: "minutes minute mins min 분",
    Unit.SECONDS: "seconds second secs sec s 초",
    Unit.HOURS_MINUTES: "hmm hhmm",
    Unit.MINUTES_SECONDS: "mss mmss minsec",
}
_TIME_WORDS = (
    "contesttime submissiontime submittime submittedat submitted timestamp elapsed time when datetime "
    "제출시간 제출시각 시간 시각 타임스탬프"
)
_UNIT_OF_HEADING = {
    f"{word}{joint}{spelling}": unit
    for word in (*_TIME_WORDS.split(), "")
    for joint in ("", "in")
    for unit, spellings in _TIME_UNITS.items()
    for spelling in spellings.split()
    if word or (not joint and len(spelling) > 1)
}
# The headings of each column, in order of preference, in lower case with nothing between the words.
_HEADINGS = {
    "team": "teamid team userid user username studentid student contestant participant handle who author "
    "teamname name 팀 학번 아이디 학생 참가자 팀명 이름",
    "name": "displayname teamname name team 팀명 이름",
    "problem": "problem problemid task taskid problemname label 문제 문제번호",
    "time": " ".join([*_UNIT_OF_HEADING, _TIME_WORDS, "timehmmss timehhmmss"]),
    "date": "date day 날짜",
    "verdict": "verdict result judgement judgment outcome status 결과 판정",
    "score": "score points 점수",
    "max_score": "maxscore maxpoints outof 만점",
    "file": "file path filename source sourcefile 파일",
}
_GROUP_HEADING = re.compile(r"group\d+|subtask.+")


class Line(Frozen, gc=False):
    """One row of a log, with a field for each column in `_HEADINGS`. A column that the log lacks is ""."""

    number: int
    groups: dict[str, str]  # the cells that hold a group's score
    team: str
    name: str
    problem: str
    time: str
    date: str
    verdict: str
    score: str
    max_score: str
    file: str


class Table(Frozen):
    columns: frozenset[str]
    time_unit: Unit | None
    lines: list[Line]


def read_table(name: str, content: bytes) -> Table:
    sheet = spreadsheet.read(content, name, _HEADINGS, {"team", "problem"})
    if sheet is None:
        raise UsageError(
            f"{name}: neither a CLICS event feed nor a CSV log with a header. "
            "A log's first row names its columns, such as: team,problem,time,verdict"
        )
    headings, columns = sheet.headings, dict(sheet.columns)
    if "time" not in columns and "date" in columns:
        columns["time"] = columns.pop("date")
    _check_header(f"{name}:{sheet.header_line}", headings, columns)
    groups = {heading: at for at, heading in enumerate(headings) if _GROUP_HEADING.fullmatch(heading)}
    cells_of = itemgetter(*(columns.get(column, -1) for column in _HEADINGS))
    lines = []
    for number, row in sheet.rows:
        scores = {group: row[at] for group, at in groups.items() if row[at]} if groups else {}
        lines.append(Line(number, scores, *cells_of([*row, ""])))
    unit = _UNIT_OF_HEADING.get(headings[columns["time"]]) if "time" in columns else None
    return Table(frozenset(columns), unit, lines)


def _check_header(place: str, headings: list[str], columns: dict[str, int]) -> None:
    for at in columns.values():
        if headings.count(headings[at]) > 1:
            raise UsageError(
                f"{place}: two columns are headed '{headings[at]}'; rename the one that does not count"
            )
    if not columns.keys() & {"verdict", "score", "file"} and not any(map(_GROUP_HEADING.fullmatch, headings)):
        raise UsageError(f"{place}: the header needs a column 'verdict', 'score' or 'file'")
