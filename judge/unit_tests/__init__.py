"""Runs a teacher's unit tests and a submission in two sandboxes. Import from the modules themselves."""
