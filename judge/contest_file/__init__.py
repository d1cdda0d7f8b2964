"""Reads `contest.yaml`: the keys of a CLICS contest, and a few of judge's own."""

from judge.contest_file.model import MOST_MEMBERS, ContestFile, Entrant, ListedProblem, People, Settings
from judge.contest_file.reader import is_contest, read_contest_file
