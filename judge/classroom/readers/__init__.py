"""Finds out which student handed in which file, and for which problem."""
