"""Runs one built solution on one input, in the sandbox."""

from judge.execution.executor import Execution, Executor, WholeStderr, executor_for
