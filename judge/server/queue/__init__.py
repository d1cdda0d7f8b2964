"""The durable queue of work that waits for a worker."""
