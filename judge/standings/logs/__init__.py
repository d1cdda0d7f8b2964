"""Reads the submissions of a contest from a table or from a CLICS event feed."""
