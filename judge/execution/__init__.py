"""Runs one built solution on one input, in the sandbox."""

from judge.execution.executor import Execution, Executor, executor_for

__all__ = ["Execution", "Executor", "executor_for"]
