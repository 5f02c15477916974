"""Plumbing that knows nothing of language or graphs."""
