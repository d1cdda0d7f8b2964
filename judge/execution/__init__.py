"""Runs one built solution on one input, in the sandbox."""
