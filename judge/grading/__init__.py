"""Judges a submission: runs its tests, classifies each run, and scores the groups."""

from judge.grading.expectations import unmet_expectations
from judge.grading.judge import Judge
from judge.grading.options import Options, Progress, Stage
