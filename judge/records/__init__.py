"""Results that are kept on disk, and the judging of many submissions at once.

Import from the modules themselves: `judge run` loads `store` each time, and must not pay for the rest.
"""
