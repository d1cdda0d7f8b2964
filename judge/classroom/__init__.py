"""Turns the files that a class handed in into grades."""
