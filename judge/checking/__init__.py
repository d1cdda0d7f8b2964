"""Runs a package's checkers, validators and interactors, whichever convention they follow."""

from judge.checking.checkers import check_output
from judge.checking.failure_messages import describe_ending
from judge.checking.ruling import Ruling, TestData, Validation
from judge.checking.toolbox import Toolbox
from judge.checking.validators import validate_input
