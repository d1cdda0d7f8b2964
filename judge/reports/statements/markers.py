"""The elements that mark where samples go. Each markup turns its own commands into these."""

import re

# Sanitising keeps these elements. It escapes quotes within attributes, so no attribute can imitate them.
NEXT_SAMPLE = '<hr class="next-sample">'
REMAINING_SAMPLES = '<hr class="remaining-samples">'
MARKER = re.compile(f"({NEXT_SAMPLE}|{REMAINING_SAMPLES})")

_COMMAND = re.compile(r"\{\{\s*(samples|nextsample|remainingsamples)\s*\}\}")


def mark_samples(html: str) -> str:
    return _COMMAND.sub(lambda found: NEXT_SAMPLE if found[1] == "nextsample" else REMAINING_SAMPLES, html)
