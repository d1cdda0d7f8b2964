"""Takes jobs from the queue and judges them."""
