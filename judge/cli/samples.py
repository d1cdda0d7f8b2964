"""The samples of a statement that a command shows."""

from judge.cli.progress import ProgressBar
from judge.cli.terminal import warn
from judge.errors import JudgeError
from judge.grading import Judge
from judge.model import Problem


def with_sample_outputs(judge: Judge, problem: Problem) -> Problem:
    """A main solution that fails costs the outputs, and not the statement."""
    try:
        with ProgressBar("Answering the samples (first use only)"):
            return judge.with_sample_outputs(problem)
    except JudgeError as error:
        warn(f"the samples of {problem.name} are shown without their outputs: {error}")
        return problem
