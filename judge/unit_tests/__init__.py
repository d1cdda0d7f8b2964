"""Runs a teacher's unit tests and a submission in two sandboxes. Imported only for such problems."""
