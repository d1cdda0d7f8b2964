"""The steps of each command, from the values of its flags to its result.

A workflow is a function that takes a `Session` and returns a result. It never prints: progress and warnings
go to the session's listener. Where a second function writes the result to a file, the caller shows the
result first, so that a failed write does not lose it.
"""
