"""Searches for a small input on which a program fails, and shrinks it."""

from judge.authoring.stress.inputs import Inputs
from judge.authoring.stress.search import Counterexample, Search, StressResult, stress
from judge.authoring.stress.setup import StandIns, stress_problem
from judge.authoring.stress.trial import Jury, Trial
