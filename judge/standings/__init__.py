"""Ranks the teams of a contest, as a pure function of their submissions."""
