"""Says whether the site and its workers are healthy."""
