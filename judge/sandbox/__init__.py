"""Runs one command under limits. It knows nothing of problems, languages or verdicts."""

from judge.sandbox.command import Command, Level, Profile
from judge.sandbox.diagnosis import LevelReport, Survey, survey
from judge.sandbox.inherited import allows_cpu_s, raise_limits, require_fair_rejection
from judge.sandbox.run import Run
from judge.sandbox.sandbox import Sandbox, require_isolation
