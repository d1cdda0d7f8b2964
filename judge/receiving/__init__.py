"""Receives problems from the Competitive Companion browser extension, and writes each to a folder."""
