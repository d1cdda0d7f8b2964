"""Loads a bundled problem's Python programs into this process, so that brute-force tests are quick."""

import runpy
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml

from judge.kit import calls
from tests.conftest import ROOT


def programs(problem, *roles):
    """One namespace for each role: main, checker, generator, validator or visualiser."""
    folder = ROOT / "problems" / problem
    elsewhere = {
        "main": ROOT / "reference" / problem / "accepted/main.py",
        "checker": ROOT / "checkers" / f"{problem}.py",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        paths = [elsewhere.get(role, folder / f"{role}.py") for role in roles]
        return [SimpleNamespace(**runpy.run_path(str(path))) for path in paths]


def settings(problem):
    return yaml.safe_load((ROOT / "problems" / problem / "problem.yaml").read_bytes())


def drawn_text(visualiser, input, output, answer=b""):
    return list(ElementTree.fromstring(calls.draw(visualiser, input, output, answer)).itertext())
