"""Takes submissions and hacks, and records their verdicts."""
