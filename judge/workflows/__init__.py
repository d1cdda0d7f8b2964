"""The steps of each longer command. A workflow never prints: it tells a listener, and returns a result."""
