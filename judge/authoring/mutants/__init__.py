"""Measures how strong a problem's tests are, by whether they notice small mistakes in its main solution."""

from judge.authoring.mutants.strength import MutantReport, Survivor, measure_strength
